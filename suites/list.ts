import type { LoadedSuite } from '../core/suite.js';
import { distraction } from './distraction.js';
import { geometry } from './geometry.js';
import { tracking } from './tracking.js';

/** What `attentionTests` and a command without `--suite` run. Never add to it: existing configs would gain rows. */
export const DEFAULT_SUITES: readonly LoadedSuite[] = [geometry, distraction];

/** Every suite of this package, in the order that reports list them. */
export const SUITES: readonly LoadedSuite[] = [...DEFAULT_SUITES, tracking];
