import { writeFileSync } from 'node:fs';
import { pythonPatterns } from './python-patterns.js';

writeFileSync('kaggle/scorer/patterns.py', pythonPatterns());
