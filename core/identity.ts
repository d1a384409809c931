// Row ids. An id says where its row is in a run and hashes its contents, so the row can be rebuilt and verified.
import { hash } from 'node:crypto';

export function digest(value: unknown): string {
  return hash('sha256', JSON.stringify(value)).slice(0, 12);
}

/** What an id says about its row. */
export interface RowAddress {
  task: string;
  load: number;
  sample: number;
  /** Absent from the id when it is 0, or would not survive a shell. */
  seed?: string | undefined;
}

/** `task.load.sample.hash[.seed]`. The hash covers the prompt and the key. */
export function rowId({ task, load, sample, seed = '0' }: RowAddress, prompt: string, key: unknown): string {
  const tail = seed !== '0' && /^[\w-]{1,24}$/.test(seed) ? `.${seed}` : '';
  return `${task}.${load}.${sample}.${digest([prompt, key])}${tail}`;
}

export function readRowId(id: string): RowAddress | undefined {
  const [, task, load, sample, seed] = /^(\w+)\.(\d{1,9})\.(\d{1,6})\.[0-9a-f]{12}(?:\.([\w-]+))?$/.exec(id) ?? [];
  return task ? { task, load: Number(load), sample: Number(sample), seed } : undefined;
}

/** An id without its seed suffix. It is still unique, because rows of different seeds have different hashes. */
export const withoutSeed = (id: string): string => id.replace(/^(\w+\.\d+\.\d+\.[0-9a-f]{12})\..*/, '$1');
