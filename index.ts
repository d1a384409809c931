import { failOnInterruption } from './promptfoo/interruption.js';
import { showErrorsPlainly } from './promptfoo/plain-errors.js';

export type { AssertionContext, AssertionResult } from './assertions/promptfoo.js';
export { afterAll, type BeforeAllContext, beforeAll } from './cli/setup/hook.js';
export type { Grade, QueryGrade, Reply, SimpleGrade } from './core/grade.js';
export type { Axis, Item, Level, Message, SampleAt, Suite, Task } from './core/suite.js';
export type { Passage } from './generators/distraction/passage.js';
export type { Scenario } from './generators/geometry/scenario.js';
export { Baseline, type BaselineConfig } from './providers/baseline/provider.js';
export { type KaggleConfig, KaggleProvider } from './providers/kaggle/provider.js';
export type { AfterAllContext } from './report/run-summary.js';
export type { StressOptions } from './stress/options.js';
export { type DefinedSuite, defineSuite, type OwnSuite } from './suites/define.js';
export {
  type AttentionOptions,
  attentionTests,
  type DistractionOptions,
  distractionTests,
  type GeometryOptions,
  geometryTests,
  gradeDistraction,
  gradeGeometry,
  gradeTracking,
  PROTOCOL,
  type Row,
  type TrackingOptions,
  trackingTests,
} from './suites/exports.js';
export { generatePassage, generateScenario, type PassageOptions, type ScenarioOptions } from './suites/library.js';

showErrorsPlainly();
failOnInterruption();
