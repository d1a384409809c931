import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { sum } from '../../core/groups.js';
import { InputError } from '../../core/input-error.js';

/** A JSON file is parsed whole, in memory. JSONL is streamed, and has no limit. */
export const LARGEST_JSON_MB = 200;
const LONGEST_LINE_MB = 100;

function parsed(text: string, where: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    const cause = /^\s*[[{]/.test(text) ? 'is cut off or damaged, so it is not valid JSON' : 'is not JSON';
    throw new InputError(
      `${where} ${cause}. Write it again with "promptfoo eval -o results.json" or "promptfoo export eval latest".`,
    );
  }
}

/** A file's bytes, unpacked if they are gzip's. It reads the file once, so a pipe works too. */
async function* chunksOf(path: string): AsyncGenerator<Buffer> {
  const file = createReadStream(path, { highWaterMark: 1 << 20 });
  try {
    const rest: AsyncIterableIterator<Buffer> = file[Symbol.asyncIterator]();
    const { value: first } = await rest.next();
    if (!first) return;
    const all = (async function* (): AsyncGenerator<Buffer> {
      yield first;
      yield* rest;
    })();
    const isPacked = first[0] === 0x1f && first[1] === 0x8b;
    yield* isPacked ? pipeline(Readable.from(all), createGunzip({ chunkSize: 1 << 18 }), () => undefined) : all;
  } catch (error) {
    if (!String((error as NodeJS.ErrnoException).code).startsWith('Z_')) throw error;
    throw new InputError(`${path} is a gzip file that is cut off or damaged. Copy or pack it again.`);
  } finally {
    file.destroy();
  }
}

const NEWLINE = 10;

/** A file's bytes as UTF-8. */
async function* utf8Chunks(path: string): AsyncGenerator<Buffer> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  for await (const chunk of chunksOf(path)) {
    decoder ??= new TextDecoder(getBOMEncoding(chunk) ?? 'utf-8');
    yield decoder.encoding === 'utf-8' ? chunk : Buffer.from(decoder.decode(chunk, { stream: true }));
  }
}

/** Decodes each line separately: one wide character in a larger string would slow the parsing of the whole string. */
async function* lines(path: string): AsyncGenerator<string[]> {
  let rest: Buffer[] = [];
  for await (const chunk of utf8Chunks(path)) {
    const whole: string[] = [];
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      whole.push(
        legacyHookDecode(
          rest.length > 0 ? Buffer.concat([...rest, chunk.subarray(start, end)]) : chunk.subarray(start, end),
        ),
      );
      [rest, start] = [[], end + 1];
    }
    rest.push(chunk.subarray(start));
    if (sum(rest, ({ length }) => length) > LONGEST_LINE_MB * 1e6)
      throw new InputError(
        `${path} has a line over the limit of ${LONGEST_LINE_MB} MB. JSONL holds one result a line.`,
      );
    yield whole;
  }
  yield [legacyHookDecode(Buffer.concat(rest))];
}

async function wholeText(path: string): Promise<string> {
  const tooLarge = (size: string): InputError =>
    new InputError(
      `${path} ${size}, and the limit for JSON is ${LARGEST_JSON_MB} MB. Use JSONL, which has none: "promptfoo eval -o results.jsonl".`,
    );
  const { size } = await stat(path);
  if (size > LARGEST_JSON_MB * 1e6) throw tooLarge(`is ${Math.round(size / 1e6)} MB`);
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of chunksOf(path)) {
    length += chunk.length;
    if (length > LARGEST_JSON_MB * 1e6) throw tooLarge('is too large when unpacked');
    chunks.push(chunk);
  }
  return legacyHookDecode(Buffer.concat(chunks));
}

/** The one value in a JSON file, or each value in a JSONL file. */
export async function* jsonValues(path: string): AsyncGenerator<unknown> {
  const empty = new InputError(`${path} is empty. Was the run stopped before it wrote its results?`);
  if (/\.(jsonl|ndjson)(\.gz)?$/i.test(path)) {
    let number = 0;
    let values = 0;
    for await (const batch of lines(path)) {
      for (const line of batch) {
        number++;
        // Trimming also takes off a byte order mark.
        const text = line.trim();
        if (text === '') continue;
        values++;
        yield parsed(text, `Line ${number} of ${path}`);
      }
    }
    if (values === 0) throw empty;
    return;
  }
  const text = await wholeText(path);
  if (text.trim() === '') throw empty;
  yield parsed(text, path);
}
