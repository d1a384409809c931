import { formatAnswer } from '../../core/grade.js';
import type { Row } from '../../core/row.js';
import type { Vector } from '../../generators/geometry/algebra.js';
import { float } from '../../generators/geometry/float.js';
import { answerAt, ranking } from '../../generators/geometry/queries.js';
import { readScenario } from '../../generators/geometry/read.js';
import type { GeometryKey } from '../../generators/geometry/scenario.js';
import { resolver, type Statement } from '../../generators/geometry/space.js';

/** Each line of a scenario with its working, and with the noise marked. */
export function explain({ vars: { prompt }, assert: [{ config: key }] }: Row<GeometryKey>): string[] {
  const { dim, lines, statements, queries, chain } = readScenario(prompt);
  const format = (position: Vector): string => formatAnswer(position.slice(0, dim), true);
  const working = new Map<Statement, string[]>(statements.map((statement) => [statement, []]));
  const last = new Map<string, Vector>();
  const at = resolver(float)(statements, {
    onMove: (name, now, cause, definition) => {
      const [anchor = '', ...others] = definition?.from ?? [];
      let how = `moves from ${format(last.get(name) ?? now(name))} to`;
      if (definition) {
        const parents = [anchor, ...others].map((parent) => `${parent} ${format(now(parent))}`).join(', ');
        const step =
          others.length === 0
            ? `${parents} + ${format(float.subtract(now(name), now(anchor)))}`
            : `${definition.type} of ${parents}`;
        how = `${cause === definition ? '=' : 'follows:'} ${step} =`;
      }
      last.set(name, now(name));
      working
        .get(cause)
        ?.push(`${name} ${how} ${format(now(name))}${chain.has(name) || cause === definition ? '' : '  [noise]'}`);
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
        `answer ${typeof answer === 'object' ? format(answer) : formatAnswer(answer, true)}, key ${formatAnswer(stored, true)}`,
      ];
    }
    return [heading, ...steps.map((step) => `          ${step}`)];
  });
}
