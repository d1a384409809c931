// The generators and assertions that configs and rows name.
import { type AssertionContext, type AssertionResult, assertReply } from '../assertions/promptfoo.js';
import { InputError } from '../core/input-error.js';
import type { CommonOptions } from '../core/options.js';
import type { Row as AnyRow } from '../core/row.js';
import { generate } from '../core/rows.js';
import type { Suite } from '../core/suite.js';
import type { OwnOptions as OwnDistractionOptions } from '../generators/distraction/options.js';
import type { PassageKey } from '../generators/distraction/passage.js';
import type { OwnOptions as OwnGeometryOptions } from '../generators/geometry/options.js';
import type { GeometryKey } from '../generators/geometry/scenario.js';
import type { OwnOptions as OwnTrackingOptions } from '../generators/tracking/options.js';
import type { TrackingKey } from '../generators/tracking/sample.js';
import { distraction } from './distraction.js';
import { geometry } from './geometry.js';
import { DEFAULT_SUITES } from './list.js';
import { tracking } from './tracking.js';

export type GeometryOptions = CommonOptions & OwnGeometryOptions;
export type DistractionOptions = CommonOptions & OwnDistractionOptions;
export type TrackingOptions = CommonOptions & OwnTrackingOptions;
export type AttentionOptions = GeometryOptions & DistractionOptions;
export type Row<K extends object = GeometryKey | PassageKey> = AnyRow<K>;

/** The version of the geometry and distraction suites' wording, keys and scoring. */
export const PROTOCOL = '1';

/** The nine geometry tasks as promptfoo rows: 180 by default. */
export function geometryTests(options?: GeometryOptions): Row<GeometryKey>[] {
  return generate('geometryTests', [geometry], options) as Row<GeometryKey>[];
}

/** The eighteen distraction tasks as promptfoo rows: 18 by default. */
export function distractionTests(options?: DistractionOptions): Row<PassageKey>[] {
  return generate('distractionTests', [distraction], options) as Row<PassageKey>[];
}

/** The nine tracking tasks as promptfoo rows: 180 by default. */
export function trackingTests(options?: TrackingOptions): Row<TrackingKey>[] {
  return generate('trackingTests', [tracking], options) as Row<TrackingKey>[];
}

/** Geometry and distraction: 198 rows by default. It takes the options of either. */
export function attentionTests(options?: AttentionOptions): Row[] {
  return generate('attentionTests', DEFAULT_SUITES, options) as Row[];
}

/** Grades a reply, after checking that the assertion's config holds this suite's answer key. */
function withKey(suite: Suite, field: string, output: unknown, context: AssertionContext): AssertionResult {
  if (context?.config && field in context.config) return assertReply(suite, output, context);
  throw new InputError(
    `The ${suite.name} assertion found no key in its config. Use it on rows from ${suite.name}Tests.`,
  );
}

/** The promptfoo assertion for a geometry row. */
export function gradeGeometry(output: unknown, context: AssertionContext): AssertionResult {
  return withKey(geometry, 'queries', output, context);
}

/** The promptfoo assertion for a distraction row. */
export function gradeDistraction(output: unknown, context: AssertionContext): AssertionResult {
  return withKey(distraction, 'count', output, context);
}

/** The promptfoo assertion for a tracking row. */
export function gradeTracking(output: unknown, context: AssertionContext): AssertionResult {
  return withKey(tracking, 'queries', output, context);
}
