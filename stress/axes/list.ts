import type { StressAxis } from './axis.js';
import { documents } from './documents.js';
import { sweep } from './sweep.js';
import { turns } from './turns.js';

export const STRESS_AXES: readonly StressAxis[] = [documents, turns, sweep];
