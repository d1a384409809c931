import type { PassageKey } from './distraction/passage.js';
import type { QueryKey } from './geometry/queries.js';
import { PROTOCOL, rowId } from './identity.js';
import type { Slot } from './plan.js';
import type { Settings } from './settings.js';
import { type Axis, type Suite, suiteOf } from './task.js';

export interface GeometryKey {
  queries: QueryKey[];
}

export type Key = GeometryKey | PassageKey;

/** All strings, because the viewer's filters miss numbers. */
export type RowMetadata = {
  suite: Suite;
  task: string;
  axis: Axis;
  load: string;
  sample: string;
  id: string;
  protocol: string;
  seed: string;
  variant: string;
  blocks?: string;
};

/** A promptfoo test case. */
export interface Row<K extends Key = Key> {
  description: string;
  vars: { prompt: string };
  metadata: RowMetadata;
  assert: [{ type: 'javascript'; value: string; config: K & { passScore: number } }];
  prompts?: string[];
  threshold?: number;
  options?: { disableDefaultAsserts: boolean; prefix: string; suffix: string; transform: string };
}

// By package name: an inline function would not survive promptfoo's resume and retry.
const ASSERTIONS: Record<Suite, string> = {
  geometry: 'package:promptfoo-attention:gradeGeometry',
  distraction: 'package:promptfoo-attention:gradeDistraction',
};

const SHORT_UNITS: Record<Axis, string> = {
  selective: 'noise',
  sustained: 'depth',
  shifting: 'transforms',
  distraction: 'messages',
};

/** A template that renders as nothing. For an empty string, promptfoo would fall back on the host's default. */
const NOTHING = '{# #}';

/** Keeps a host config's prompts, default assertions, threshold and rewrites off a row. */
function isolation({ promptLabel, passScore }: Settings): Partial<Row> {
  if (promptLabel === undefined) return {};
  return {
    prompts: [promptLabel],
    threshold: passScore,
    options: { disableDefaultAsserts: true, prefix: NOTHING, suffix: NOTHING, transform: 'output' },
  };
}

export function toRow<K extends Key>(slot: Slot, settings: Settings, prompt: string, key: K): Row<K> {
  const { load, sample, blocks } = slot;
  const { name: task, axis } = slot.task;
  const { seed, passScore } = settings;
  const suite = suiteOf(axis);
  return {
    ...isolation(settings),
    description: `${task} · ${SHORT_UNITS[axis]} ${load} · #${sample}`,
    vars: { prompt },
    metadata: {
      suite,
      task,
      axis,
      load: String(load),
      sample: String(sample),
      id: rowId({ task, load, sample, seed }, prompt, key),
      protocol: PROTOCOL,
      seed,
      variant: settings.variants[suite],
      ...(blocks === undefined ? {} : { blocks: String(blocks) }),
    },
    assert: [{ type: 'javascript', value: ASSERTIONS[suite], config: { ...key, passScore } }],
  };
}
