import { fillerText } from '../filler.js';
import type { Dim } from './algebra.js';
import { balanced } from './ask.js';
import { drawBackground, type Shape } from './background.js';
import { CORES } from './cores.js';
import { exact } from './exact.js';
import { keyOf, type QueryKey } from './queries.js';
import { resolver, type Statement } from './space.js';
import { formatLine, type Line, preamble } from './wording.js';

export interface GeometryKey {
  queries: QueryKey[];
}

export interface Scenario {
  prompt: string;
  dim: Dim;
  /** The lines after the rules, in order: points, transforms, any filler, then the queries. */
  trace: Line[];
  /** Each point's parents. */
  graph: Record<string, readonly string[]>;
  /** The points that the keys depend on, shallowest first. Every other point is noise. */
  chain: string[];
  keys: QueryKey[];
}

/** Returns a function that gives one sample's scenario at any load. The chain is searched for once, and shared. */
export function sampleScenarios(shape: Shape): (load: number) => Scenario {
  const background = drawBackground(shape);
  const core = CORES[shape.axis](background);
  const resolve = resolver(exact);
  const { dim } = shape;
  const rules = preamble(dim, shape.queries);

  const worded = new Map<Line, string>();
  const say = (line: Line): string => {
    const text = worded.get(line) ?? formatLine(line, dim);
    worded.set(line, text);
    return text;
  };

  return (load) => {
    const draft = core(load);
    const inChain = new Set<Statement>(draft.chain);
    const matters = (statement: Statement): boolean => statement.kind === 'transform' || inChain.has(statement);
    const at = resolve(draft.statements.filter(matters));
    const queries = draft.queries.map((query) => {
      if (query.type === 'position' || query.type === 'distance') return query;
      return balanced(background, query, keyOf(query, at, dim).key as string);
    });
    const body = draft.statements.map((statement): Line => {
      if (shape.noise === 'points' || statement.kind === 'transform' || inChain.has(statement)) return statement;
      const random = background.stream('filler', statement.name);
      return { kind: 'filler', text: fillerText(random, say(statement).length) };
    });
    const trace = [...body, ...queries];
    const graph: Scenario['graph'] = {};
    for (const line of body) if (line.kind === 'point') graph[line.name] = line.from;
    return {
      prompt: [rules, '', ...trace.map(say)].join('\n'),
      dim,
      trace,
      graph,
      chain: draft.chain.map(({ name }) => name),
      keys: queries.map((query) => keyOf(query, at, dim)),
    };
  };
}
