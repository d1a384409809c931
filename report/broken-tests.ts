// For rows that are a user's own test under load: which tests broke, and where.
import { groupBy, mean } from '../core/groups.js';
import { POSITIONS, type Position } from '../core/positions.js';
import type { Result } from './input/result.js';

export interface BrokenTest {
  test: string;
  axis: string;
  /** The lightest load that broke it, and the positions that did there. */
  load: number;
  positions: Position[];
  /** A snapshot has none of these texts. */
  before: string;
  after: string;
  reason: string;
  added: string;
}

const passed = ({ grade }: Result): boolean => grade?.spanValue === 1;

/** Of whole replies, those of tests that pass with no load. Other rows are all kept. */
export function passingUnloaded(whole: readonly Result[]): readonly Result[] {
  if (whole[0]?.row.sourceTest === undefined) return whole;
  const unloaded = groupBy(
    whole.filter(({ row }) => row.load === 0),
    ({ row }) => row.cluster,
  );
  return whole.filter(({ row }) => mean(unloaded.get(row.cluster) ?? [], (each) => Number(passed(each))) > 0.5);
}

export function brokenTests(results: readonly Result[]): BrokenTest[] {
  const whole = results.filter(({ row, outcome }) => row.sourceTest !== undefined && outcome === 'answered');
  const broken = [...groupBy(passingUnloaded(whole), ({ row }) => row.cluster).values()].flatMap(
    (own): BrokenTest[] => {
      const failed = own.filter((each) => each.row.load > 0 && !passed(each)).sort((a, b) => a.row.load - b.row.load);
      const lightest = failed.filter(({ row }) => row.load === failed[0]?.row.load);
      const shown = lightest.find(({ said }) => said) ?? lightest[0];
      if (!shown) return [];
      const { sourceTest: test = '', axis, load } = shown.row;
      const { reply: after = '', reason = '', added = '' } = shown.said ?? {};
      const before = own.find((each) => each.row.load === 0 && passed(each) && each.said)?.said?.reply ?? '';
      const seen = lightest.map(({ grade }) => grade?.queries[0]?.position);
      return [
        { test, axis, load, positions: POSITIONS.filter((each) => seen.includes(each)), before, after, reason, added },
      ];
    },
  );
  return broken.sort((a, b) => a.axis.localeCompare(b.axis) || a.load - b.load || a.test.localeCompare(b.test, 'en'));
}
