// One measurement in a fresh process, so that its time is cold and its memory is its own.
const [job = '', argument = ''] = process.argv.slice(2);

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
  // Every row is also asked as promptfoo would ask it, with its case stored, and then let go.
  stress: async () => {
    const { beforeAll } = await import('../../index.js');
    const { supportSuite } = await import('./support-suite.js');
    const suite = supportSuite(Number(argument));
    return async () => {
      const { tests = [], prompts, providers } = (await beforeAll({ suite })).suite as typeof suite;
      for (const test of tests) {
        const vars = { ...test.vars };
        prompts[0]?.function?.({ vars });
        await providers[0]?.callApi(`${vars.context}\n\n${vars.question}`, { vars, test: { ...test } });
      }
    };
  },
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
