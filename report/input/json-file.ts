import { createReadStream } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { encodingOf } from '../../core/data-file.js';
import { InputError } from '../../core/input-error.js';

/** A JSON file is parsed whole, in memory. JSONL is streamed, and has no limit. */
const LARGEST_JSON_MB = 200;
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

async function* lines(path: string): AsyncGenerator<string> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  let rest = '';
  for await (const chunk of createReadStream(path, { highWaterMark: 1 << 18 })) {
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

/** The one value in a JSON file, or each value in a JSONL file. */
export async function* jsonValues(path: string): AsyncGenerator<unknown> {
  const empty = new InputError(`${path} is empty. Was the run stopped before it wrote its results?`);
  if (/\.(jsonl|ndjson)$/i.test(path)) {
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
  const { size } = await stat(path);
  if (size > LARGEST_JSON_MB * 1e6) {
    throw new InputError(
      `${path} is ${Math.round(size / 1e6)} MB, and the limit for JSON is ${LARGEST_JSON_MB} MB. Use JSONL, which has none: "promptfoo eval -o results.jsonl".`,
    );
  }
  const bytes = await readFile(path);
  const text = new TextDecoder(encodingOf(bytes)).decode(bytes);
  if (text.trim() === '') throw empty;
  yield parsed(text, path);
}
