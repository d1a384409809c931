import type { StressAxis } from './axis.js';
import { documents } from './documents.js';
import { turns } from './turns.js';

/** The first is the default. */
export const STRESS_AXES: readonly StressAxis[] = [documents, turns];
