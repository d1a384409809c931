// Parsing is most of the time that a large JSONL file takes, so a second thread reads its later part.
import { once } from 'node:events';
import { open } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';

/** Bytes of a file, both ends included. */
export interface ByteRange {
  start: number;
  end?: number;
}

/** What the second thread is asked to read. */
export interface Share {
  path: string;
  range: ByteRange;
  rescore: boolean | undefined;
}

const SMALLEST_MB = 50;
/** The second thread starts late, and has to hand its results over. */
const FIRST_SHARE = 0.54;
const LONGEST_SEARCH = 1 << 24;

/** The start of a line near the middle of a large JSONL file in UTF-8. Nothing for any other file. */
export async function splitPoint(path: string, size: number): Promise<number | undefined> {
  if (!/\.(jsonl|ndjson)$/i.test(path) || size < SMALLEST_MB * 1e6 || availableParallelism() < 2) return undefined;
  const file = await open(path);
  try {
    const bytesAt = async (position: number, length: number): Promise<Buffer> =>
      (await file.read(Buffer.alloc(length), 0, length, position)).buffer;
    if (String(await bytesAt(0, 2)) !== '{"') return undefined;
    const from = Math.floor(FIRST_SHARE * size);
    const end = (await bytesAt(from, LONGEST_SEARCH)).indexOf('\n');
    return end < 0 ? undefined : from + end + 1;
  } finally {
    await file.close();
  }
}

/** Gives both threads' results, or nothing if the second failed. */
export async function inTwoThreads<T>(script: URL, share: Share, own: () => Promise<T>): Promise<[T, T] | undefined> {
  const worker = new Worker(script, { workerData: share, resourceLimits: { maxYoungGenerationSizeMb: 96 } });
  const theirs = once(worker, 'message').catch(() => undefined);
  try {
    const [first, second] = [await own(), await theirs];
    return second && [first, second[0]];
  } finally {
    await worker.terminate();
  }
}
