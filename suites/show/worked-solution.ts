import { shownText } from '../../core/input-text.js';
import { type Row, textOfRow } from '../../core/row.js';
import type { Suite } from '../../core/suite.js';
import { printable } from '../../core/text.js';

/**
 * A row's prompt and its step-by-step solution. If the suite has no `explain`, the key or assertions stand in for it.
 */
export async function workedSolution(row: Row, suites: readonly Suite[]): Promise<string> {
  const steps = await suites.find(({ name }) => name === row.metadata.suite)?.explain?.(row);
  const key = JSON.stringify(row.metadata.scoring ? row.assert : row.assert[0].config, null, 2);
  const solution = steps ? ['WORKED SOLUTION', ...steps] : ['KEY', key];
  return printable(
    [`Row ${row.metadata.id}`, '', 'PROMPT', shownText(textOfRow(row)), '', ...solution, ''].join('\n'),
    true,
  );
}
