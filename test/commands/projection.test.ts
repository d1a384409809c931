import { expect, test } from 'vitest';
import { stream } from '../../core/random.js';
import { project } from '../support/project.js';
import { completion, openai, promptOf, serve, solve } from '../support/server.js';

test("a pilot's projection is within 25% of the full run, where replies grow faster than the load", async () => {
  const server = await serve((request) => {
    const prompt = promptOf(request);
    const steps = prompt.match(/^Point|<message/gm).length;
    const completion_tokens = Math.round((40 + 12 * steps ** 1.4) * (0.7 + 0.6 * stream(prompt)()));
    const prompt_tokens = Math.round(prompt.length / 3);
    return completion(solve(request), {
      usage: { prompt_tokens, completion_tokens, total_tokens: prompt_tokens + completion_tokens },
    });
  });
  const folder = project();
  const providers = ['gpt-4o', 'gpt-4o-mini'].map((model) => openai(server, model, { max_tokens: 16_000 }));
  const runs = {
    pilot: { samples: 1, seed: 'pilot' },
    full: { samples: 5 },
    light: { samples: 2, seed: 'light', tasks: ['*_short'] },
  };
  const tasks = ['s*', 'distraction_k2_*'];
  for (const [name, options] of Object.entries(runs)) {
    folder.configure({ providers, options: { tasks, ...options } }, `${name}.yaml`);
    await folder.inLibrary({ config: `${name}.yaml`, out: `${name}.json` });
  }
  const full = (await folder.report('full.json')).providers;
  const projected = (pilot) => folder.cli('generate', '-c', 'full.yaml', '--like', pilot);
  const { code, stdout } = await projected('pilot.json');
  expect([code, full.length, stdout]).toEqual([0, 2, expect.not.stringContaining('rough guess')]);
  for (const { label, cost, tokens } of full) {
    const [, prompt, reply, dollars] = new RegExp(`${label} +24 +([\\d,]+) +([\\d,]+) +\\$([\\d.]+) +[\\d.]+ m?s`)
      .exec(stdout)
      .map((text) => Number(text.replaceAll(',', '')));
    for (const share of [prompt / tokens.prompt, reply / tokens.reply, dollars / cost])
      expect(Math.abs(share - 1), stdout).toBeLessThan(0.25);
  }
  expect((await projected('light.json')).stdout).toMatch(/gpt-4o: 90 of the 120 rows are heavier than the pilot's/);

  await folder.inLibrary({ config: 'pilot.yaml', out: 'cached.json' });
  expect(await projected('cached.json')).toMatchObject({ code: 2, stderr: expect.stringContaining('no fresh reply') });
});
