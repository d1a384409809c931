import { sayAnswer } from '../assertions/grade.js';
import type { PassageKey } from '../generators/distraction/passage.js';
import { readPassage } from '../generators/distraction/read.js';
import type { Vector } from '../generators/geometry/algebra.js';
import { float } from '../generators/geometry/float.js';
import { answerAt, ranking } from '../generators/geometry/queries.js';
import { readScenario } from '../generators/geometry/read.js';
import { resolver, type Statement } from '../generators/geometry/space.js';
import type { GeometryKey, Row } from '../generators/row.js';
import { printable } from '../report/formats/figures.js';

function workedScenario(prompt: string, key: GeometryKey): string[] {
  const { dim, lines, statements, queries, chain } = readScenario(prompt);
  const say = (position: Vector): string => sayAnswer(position.slice(0, dim), true);
  const working = new Map<Statement, string[]>(statements.map((statement) => [statement, []]));
  const last = new Map<string, Vector>();
  const at = resolver(float)(statements, {
    onMove: (name, now, cause, definition) => {
      const [anchor = '', ...others] = definition?.from ?? [];
      let how = `moves from ${say(last.get(name) ?? now(name))} to`;
      if (definition) {
        const parents = [anchor, ...others].map((parent) => `${parent} ${say(now(parent))}`).join(', ');
        const step =
          others.length === 0
            ? `${parents} + ${say(float.subtract(now(name), now(anchor)))}`
            : `${definition.type} of ${parents}`;
        how = `${cause === definition ? '=' : 'follows:'} ${step} =`;
      }
      last.set(name, now(name));
      working
        .get(cause)
        ?.push(`${name} ${how} ${say(now(name))}${chain.has(name) || cause === definition ? '' : '  [noise]'}`);
    },
  });

  const texts = prompt.split('\n');
  const start = lines.findIndex(({ kind }) => kind !== 'filler');
  return lines.slice(start).flatMap((line, offset) => {
    const isNoise = line.kind === 'filler' || (line.kind === 'point' && !chain.has(line.name));
    const heading = `${String(start + offset + 1).padStart(4)}  ${isNoise ? '[noise] ' : ''}${texts[start + offset]}`;
    let steps = line.kind === 'point' || line.kind === 'transform' ? (working.get(line) ?? []) : [];
    if (line.kind === 'query') {
      const answer = answerAt(line, at);
      const distances = ranking(line, at).map(({ name, distance }) => `${name} is ${distance.toFixed(2)} away`);
      const stored = key.queries[queries.indexOf(line)]?.key ?? 'missing';
      steps = [
        ...distances,
        `answer ${typeof answer === 'object' ? say(answer) : sayAnswer(answer, true)}, key ${sayAnswer(stored, true)}`,
      ];
    }
    return [heading, ...steps.map((step) => `          ${step}`)];
  });
}

function workedPassage(prompt: string, key: PassageKey): string[] {
  let [changes, questions] = [0, 0];
  let previous: string | undefined;
  const steps = readPassage(prompt).map(({ kind, text, language }) => {
    if (kind === 'message') return `      [noise] ${/>(.*)/.exec(text)?.[1]}`;
    const changed = previous !== undefined && previous !== language;
    previous = language;
    const answer =
      kind === 'question' ? `  [q_${++questions}, key ${key.questions[questions - 1]?.answers.join(' or ')}]` : '';
    return `${(changed ? String(++changes) : '').padStart(4)}  ${language}: ${text}${answer}`;
  });
  return ['The left column counts the changes of language.', ...steps, `count ${changes}, key ${key.count}`];
}

/** A row's prompt, and its solution step by step with the noise marked. */
export function workedSolution({ metadata, vars: { prompt }, assert: [{ config: key }] }: Row): string {
  const steps = 'queries' in key ? workedScenario(prompt, key) : workedPassage(prompt, key);
  return printable([`Row ${metadata.id}`, '', 'PROMPT', prompt, '', 'WORKED SOLUTION', ...steps, ''].join('\n'), true);
}
