import type { StressAxis } from './axis.js';
import { documents } from './documents.js';
import { sweep } from './sweep.js';
import { toolResults } from './tool-results.js';
import { tools } from './tools.js';
import { turns } from './turns.js';

export const STRESS_AXES: readonly StressAxis[] = [documents, turns, tools, toolResults, sweep];
