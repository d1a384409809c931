// One measurement in a fresh process, so that its time is cold and its memory is its own.
const [job = '', argument = ''] = process.argv.slice(2);

/** Expands a suite and builds the text of every row. With `asks`, each row also goes to its provider and has its case stored. */
async function stressJob(asks: boolean, pool?: string): Promise<() => Promise<void>> {
  const { beforeAll } = await import('../../index.js');
  const { supportSuite } = await import('./support-suite.js');
  const suite = pool ? supportSuite(1, pool) : supportSuite(Number(argument));
  return async () => {
    const { tests = [], prompts, providers } = (await beforeAll({ suite })).suite as typeof suite;
    for (const test of tests) {
      const vars = { ...test.vars };
      // As promptfoo does, with the row's prefix before its own copy of the prompt.
      const own = { ...prompts[0], raw: `${test.options?.prefix ?? ''}${prompts[0]?.raw}` };
      own.function?.({ vars });
      if (Number(test.metadata?.load) > 0 && vars.context === test.vars?.context)
        throw new Error('Nothing was added to a loaded row.');
      const prompt = `${vars.context}\n\n${vars.question}`;
      if (asks) await providers[0]?.callApi(prompt, { vars, test: { ...test } });
      else Buffer.byteLength(prompt);
    }
  };
}

const JOBS: Record<string, () => Promise<() => Promise<unknown>>> = {
  import: async () => () => import('../../index.js'),
  generate: async () => {
    const { attentionTests } = await import('../../index.js');
    return async () => attentionTests(JSON.parse(argument));
  },
  'generate tracking': async () => {
    const { trackingTests } = await import('../../index.js');
    return async () => trackingTests(JSON.parse(argument));
  },
  stress: () => stressJob(false),
  pool: () => stressJob(false, argument),
  'stress and store': () => stressJob(true),
  // The replies come from a file, so that the baseline's own time is not counted.
  'generate and grade': async () => {
    const { geometryTests, gradeGeometry } = await import('../../index.js');
    const { options, replies } = JSON.parse((await import('node:fs')).readFileSync(argument, 'utf8'));
    return async () =>
      geometryTests(options).map(({ vars, assert }, at) =>
        gradeGeometry(replies[at], { vars, config: assert[0].config }),
      );
  },
  report: async () => async () => {
    process.argv = ['node', 'main', 'report', argument, '--out', `${argument}.html`];
    await import('../../cli/main.js');
  },
};

const work = await JOBS[job]?.();
const before = process.resourceUsage().maxRSS;
const start = performance.now();
await work?.();
const milliseconds = performance.now() - start;
const peak = process.resourceUsage().maxRSS;
console.log(JSON.stringify({ milliseconds, peakMb: peak / 1024, addedMb: (peak - before) / 1024 }));

export {};
