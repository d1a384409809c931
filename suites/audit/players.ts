import { GEOMETRY_SLIPS } from '../../assertions/geometry/suspects.js';
import type { Player } from '../../core/checks.js';
import { integer, pick, stream } from '../../core/random.js';
import type { Row } from '../../core/row.js';
import { choices } from '../../generators/geometry/queries.js';
import type { GeometryKey } from '../../generators/geometry/scenario.js';
import { readInstructions } from '../../providers/baseline/geometry-reader.js';
import { type BaselineKind, play, replyWith } from '../../providers/baseline/play.js';

/**
 * Random guesses within 10 of the key in each coordinate. They are nearer than blind guesses, so they are a harder test
 * of how often a slip is named by chance.
 */
function randomReply(row: Row): string {
  const { queries = [] } = row.assert[0].config as Partial<GeometryKey>;
  const random = stream('random answers', row.metadata.id);
  const near = (value: number): string => (value + 20 * random() - 10).toFixed(2);
  const guesses = queries.map((query) => {
    if (query.type === 'position') return `[Answer ${query.id}] (${query.key.map(near).join(', ')})`;
    const others = choices(query).filter((name) => name !== query.key);
    return `[Answer ${query.id}] ${query.type === 'distance' ? near(query.key) : pick(random, others)}`;
  });
  return guesses.join('\n');
}

/** A reply with exactly one slip, on one statement or message. A reply with several would match no single slip. */
function oneSlipReply({ vars: { prompt }, metadata }: Row): string | undefined {
  const chances =
    metadata.suite === 'geometry'
      ? readInstructions(prompt).filter(({ does }) => does !== 'ask').length
      : Number(metadata.load);
  let countdown = integer(stream('one slip', metadata.id), 0, chances - 1);
  const slips = (): boolean => countdown-- === 0;
  return replyWith(prompt, { skips: slips, readsMessage: slips });
}

const LAPSES = ['left-out-step', 'skipped-one-transform', 'skipped-transforms', 'off-by-one'];

export const baseline = (kind: BaselineKind, ...slips: string[]): Player => ({
  reply: ({ vars }) => play(vars.prompt, { kind }),
  slips,
});

/** The scripted players that the geometry and distraction suites are audited with. */
export const PLAYERS: Record<string, Player> = {
  solver: baseline('solver'),
  'ignores-transforms': baseline('ignores-transforms', 'skipped-transforms'),
  'no-propagation': baseline('no-propagation', 'left-dependents-behind'),
  origin: baseline('origin', 'gave-origin'),
  'counts-news': baseline('counts-news', 'counted-messages'),
  'stops-early': baseline('stops-early', 'stopped-early'),
  forgetful: baseline('forgetful', ...LAPSES, 'counted-messages'),
  'forgetful, once a row': { reply: oneSlipReply, slips: LAPSES },
  'random wrong answers': { reply: randomReply, slips: GEOMETRY_SLIPS },
};
