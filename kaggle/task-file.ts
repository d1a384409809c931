// Writes rows as self-contained Python task files for Kaggle Benchmarks.
import { rowFacts } from '../analysis/read/row-facts.js';
import { groupBy } from '../core/groups.js';
import { InputError } from '../core/input-error.js';
import { range } from '../core/random.js';
import type { Row } from '../core/row.js';
import type { Suite } from '../core/suite.js';
import { escaped } from '../core/text.js';
import { FEWEST_CLUSTERS } from '../stats/stratified.js';
import { tQuantile } from '../stats/student.js';
import { scorerSource } from './scorer-source.js';

export interface TaskFile {
  /** The name that `kaggle b t push` takes. */
  slug: string;
  name: string;
  text: string;
}

export interface ExportOptions {
  prefix: string;
  /** A shard's tasks get distinct names, so that a shard's score is never mistaken for the whole task's. */
  shard?: string | undefined;
  /** The output cap for each row. */
  cap: number;
}

/**
 * Failed rows can remove whole clusters, so a task embeds Student's t values for this many cluster counts, from the
 * full count down.
 */
const LOST_CLUSTERS = 30;

/** The version of the row lines, which run files carry and every later release must read. */
export const ROW_FORMAT = 1;

/** Kaggle's 1 MB, less room for the notebook that its CLI wraps the file in. */
const LARGEST_BYTES = 950_000;

/** A line of Python that holds a value as JSON: ASCII, and with nothing that could end it or split a cell. */
function dataLine(value: unknown, indent: string): string {
  const json = JSON.stringify(value).replace(/[^ -~]|['#%]/g, escaped);
  return `${indent}r'${json}',`;
}

/** The Python that scores a task's replies. */
function scorerOf({ name, python, credit }: Suite, rows: readonly Row[], shared: string): string {
  if (!python || /[^\n -~]/.test(python))
    throw new InputError(
      `Kaggle cannot run the ${name} suite's grader. Give the suite a python field, in ASCII, that defines score_reply.`,
    );
  if (rows.some(({ metadata, vars }) => metadata.scoring || vars.prompt.startsWith('[{"')))
    throw new InputError(
      `The ${name} suite has chats or promptfoo's own assertions, and a Kaggle task takes only plain prompts. Export rows that are plain text.`,
    );
  return `${credit ? `# The design is that of ${credit.replace(/[^ -~]/g, escaped)}.\n` : ''}${shared}\n\n${python}`;
}

function taskText(slug: string, rows: readonly Row[], scorer: string, cap: number): string {
  const { task, protocol } = (rows[0] as Row).metadata;
  // A Kaggle task runs alone and lists all its rows, so the plan mark is dropped.
  const entries = rows.map(({ metadata: { plan: _plan, ...metadata }, assert }) => ({
    attention: ROW_FORMAT,
    metadata,
    cluster: rowFacts(metadata).cluster,
    key: assert[0].config,
    cap,
  }));
  const clusters = new Set(entries.map(({ cluster }) => cluster)).size;
  const counts = range(LOST_CLUSTERS)
    .map((lost) => clusters - lost)
    .filter((count) => count >= FEWEST_CLUSTERS);
  const t = counts.map((count) => `${count}: ${tQuantile(0.975, count - 1).toFixed(9)}`).join(', ');
  const [type, result] =
    clusters < FEWEST_CLUSTERS
      ? ['float', 'mean_score(scores)']
      : ['tuple[float, float]', `with_interval(scores, t={${t}})`];
  return `# %%
# The ${task} task of promptfoo-attention, protocol ${protocol}. Written by "promptfoo-attention kaggle export".
${scorer}

# %%
PROMPTS = [
${rows.map(({ vars }) => dataLine(vars.prompt, '    ')).join('\n')}
]


# %%
@kbench.task(name="${slug}", description="Attention: the ${task} task of promptfoo-attention, protocol ${protocol}.")
def attention_task(llm: Any) -> ${type}:
    # The SDK copies this function into each run file, where "promptfoo-attention report" finds the keys.
    rows = [
${entries.map((entry) => dataLine(entry, '        ')).join('\n')}
    ]
    scores = score_rows(in_fresh_chats(llm), score_reply, rows, PROMPTS)
    return ${result}


# %%
attention_run = attention_task.run(kbench.llm)
`;
}

/** One self-contained Kaggle task file for each task in the rows. */
export function taskFiles(
  suites: readonly Suite[],
  rows: readonly Row[],
  { prefix, shard, cap }: ExportOptions,
): TaskFile[] {
  if (!/^[a-z][a-z0-9-]{0,23}$/.test(prefix)) {
    throw new InputError(
      `The prefix must be 1 to 24 small letters, digits or dashes, starting with a letter, not "${prefix}".`,
    );
  }
  const scorer = scorerSource();
  return [...groupBy(rows, ({ metadata }) => metadata.task)].map(([task, taskRows]) => {
    const slug = `${prefix}-${task}${shard ? `-${shard.replace(/ ?\/ ?/, '-of-')}` : ''}`.replace(/[-_]+/g, '-');
    const suite = suites.find(({ name }) => name === taskRows[0]?.metadata.suite) as Suite;
    const text = taskText(slug, taskRows, scorerOf(suite, taskRows, scorer), cap);
    // In a notebook, quotes and backslashes are escaped once more.
    const bytes = JSON.stringify(text).length;
    if (bytes > LARGEST_BYTES) {
      throw new InputError(
        `${task} would take ${(bytes / 1e6).toFixed(2)} MB, and Kaggle takes under 1 MB for a task. Lower --samples, or choose lighter levels with --axis and --loads.`,
      );
    }
    return { slug, name: `${slug}.py`, text };
  });
}
