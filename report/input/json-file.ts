import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { encodingOf } from '../../core/data-file.js';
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
  const file = createReadStream(path, { highWaterMark: 1 << 18 });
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

async function* lines(path: string): AsyncGenerator<string> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  let rest = '';
  for await (const chunk of chunksOf(path)) {
    decoder ??= new TextDecoder(encodingOf(chunk));
    const parts = decoder.decode(chunk, { stream: true }).split('\n');
    parts[0] = rest + parts[0];
    rest = parts.pop() as string;
    if (rest.length > LONGEST_LINE_MB * 1e6) {
      throw new InputError(
        `${path} has a line over the limit of ${LONGEST_LINE_MB} MB. JSONL holds one result a line.`,
      );
    }
    yield* parts;
  }
  yield rest;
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
  const bytes = Buffer.concat(chunks);
  return new TextDecoder(encodingOf(bytes)).decode(bytes);
}

/** The one value in a JSON file, or each value in a JSONL file. */
export async function* jsonValues(path: string): AsyncGenerator<unknown> {
  const empty = new InputError(`${path} is empty. Was the run stopped before it wrote its results?`);
  if (/\.(jsonl|ndjson)(\.gz)?$/i.test(path)) {
    let [number, values] = [0, 0];
    for await (const line of lines(path)) {
      number++;
      if (line.trim() === '') continue;
      values++;
      yield parsed(line, `Line ${number} of ${path}`);
    }
    if (values === 0) throw empty;
    return;
  }
  const text = await wholeText(path);
  if (text.trim() === '') throw empty;
  yield parsed(text, path);
}
