import { showErrorsPlainly } from './host/plain-errors.js';

export type { QueryGrade } from './assertions/grade.js';
export {
  type AssertionContext,
  type AssertionResult,
  gradeDistraction,
  gradeGeometry,
} from './assertions/promptfoo.js';
export type { Passage } from './generators/distraction/passage.js';
export type { Scenario } from './generators/geometry/scenario.js';
export { PROTOCOL } from './generators/identity.js';
export { generatePassage, generateScenario } from './generators/library.js';
export type {
  AttentionOptions,
  DistractionOptions,
  GeometryOptions,
  PassageOptions,
  ScenarioOptions,
} from './generators/options.js';
export type { Row } from './generators/row.js';
export { attentionTests, distractionTests, geometryTests } from './generators/rows.js';
export { Baseline, type BaselineConfig } from './providers/baseline/provider.js';
export { type KaggleConfig, KaggleProvider } from './providers/kaggle/provider.js';
export { type AfterAllContext, afterAll } from './report/hook.js';

showErrorsPlainly();
