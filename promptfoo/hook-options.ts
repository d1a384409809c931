// Tells the gate's options from those of stress. Both are written under `metadata.attention`.
//
// The gate's belong in the config's own `metadata`, and those of stress in `defaultTest.metadata`, which is all that
// a beforeAll hook can see. But in a config with no `defaultTest`, promptfoo copies the one to the other. So a hook
// may find both kinds in either place, and sorts them by name.
import { isRecord, pickFields } from './records.js';

const GATE_OPTIONS = [
  'against',
  'min',
  'minSpan',
  'maxDrop',
  'allowPartial',
  'allowCached',
  'tolerance',
  'maxErrors',
] as const;
export type GateOptionName = (typeof GATE_OPTIONS)[number];

const isForGate = (name: string): boolean => GATE_OPTIONS.includes(name as GateOptionName);

function picked(written: Record<string, unknown>, keeps: (name: string) => boolean): object | undefined {
  const options = pickFields(written, keeps);
  return Object.keys(options).length > 0 ? options : undefined;
}

/**
 * The stress options, or undefined if there are none. A value that is not a map is returned for validation to reject.
 */
export function stressOptionsIn(inDefaultTest: unknown): unknown {
  return isRecord(inDefaultTest) ? picked(inDefaultTest, (name) => !isForGate(name)) : inDefaultTest;
}

/** The gate's options, or undefined if the config sets no gate. */
export function gateOptionsIn(inMetadata: unknown, inDefaultTest: unknown): unknown {
  if (!isRecord(inDefaultTest) || !isRecord(inMetadata ?? {})) return inMetadata;
  const metadataOptions = (inMetadata ?? {}) as Record<string, unknown>;
  const options = picked(
    { ...inDefaultTest, ...metadataOptions },
    (name) => isForGate(name) || !(name in inDefaultTest),
  );
  return options ?? (inMetadata && Object.keys(metadataOptions).length === 0 ? {} : undefined);
}
