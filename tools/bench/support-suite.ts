import { range, stream } from '../../core/random.js';
import { inventNews } from '../../generators/distraction/invented-news.js';
import type { HostSuite } from '../../promptfoo/host-suite.js';

/** A user's suite as promptfoo hands it to a hook. Each test has a document of its own, and two assertions. */
export function supportSuite(tests: number, pool?: string): HostSuite {
  const articles = inventNews(stream('support suite'), tests);
  return {
    prompts: [{ label: 'answer', raw: '{{context}}\n\n{{question}}' }],
    providers: [{ id: () => 'echo', callApi: async (output) => ({ output }) }],
    defaultTest: { metadata: { attention: { var: 'context', budget: '1000M', probe: false, with: pool } } },
    tests: range(tests).map((at) => ({
      vars: { question: `What is code ${at}?`, context: `${articles[at]?.description} The code is K${at}X.` },
      assert: [
        { type: 'contains', value: `K${at}X` },
        { type: 'not-regex', value: 'sorry|cannot' },
      ],
    })),
  };
}
