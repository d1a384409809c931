// The four laws of docs/stress.md. Every axis in the list is held to them, on every kind of config.
import { describe, expect, test } from 'vitest';
import { STRESS_AXES } from '../../stress/axes/list.js';
import { agentProject, MODEL_APIS, OWN_CODE } from '../support/agents.js';
import { profilesIn } from '../support/applications.js';
import { AWKWARD, generatedProject, kindsOfConfig } from '../support/generated-configs.js';
import { stressInLibrary } from '../support/library.js';

const CONFIGS = Number(process.env.LAW_CONFIGS ?? 5);

describe.each(STRESS_AXES.filter(({ changes }) => changes !== 'tools'))(
  '$name, on an application that reads documents',
  (axis) => {
    const isSetting = axis.levels !== undefined;
    // A bare model has no setting to sweep, and an application with no session takes turns only if its prompt is a chat.
    const suits = ({ provider, prompt }) =>
      isSetting
        ? !/OpenAI|Anthropic/.test(provider)
        : !(axis.changes === 'prompt' && !/OpenAI|Anthropic/.test(provider) && prompt === 'plain');

    test.each(kindsOfConfig(axis.name, axis.askedBy?.includes('var') ? 2 * CONFIGS : CONFIGS).filter(suits))(
      '$shape, $prompt prompt, $provider',
      async (kind) => {
        const app = await generatedProject(kind);
        const pool = kind.hasPool && !isSetting ? app.path('pool.json') : undefined;
        if (isSetting)
          app.write(
            'promptfooconfig.yaml',
            app.read('promptfooconfig.yaml').replace('defaultTest:\n', 'defaultTest:\n  vars: { topK: 1 }\n'),
          );
        const options = isSetting
          ? { var: undefined, sweep: 'topK=1,30' }
          : { loads: [300], ...(pool && { with: pool }) };
        const run = await stressInLibrary(app, { axis: axis.name, ...options });
        const { flawless, broken, deaf } = await profilesIn(app);
        const [control, heaviest] = isSetting ? [1, 30] : [0, 300];

        // 1. A flawless application is never blamed.
        expect(flawless, run.all).toMatchObject({
          errors: 0,
          broken: [],
          limits: { [axis.name]: { held: heaviest, broke: null } },
        });
        expect(flawless.limitBasis[axis.name]).toMatchObject({ tests: 6, failAsWritten: [] });

        // 2. A broken one never passes.
        expect(broken.limits[axis.name]).toMatchObject({ held: control, broke: heaviest });
        const gate = await app.cli('check', 'stress.json', '--max-drop', `${axis.name}=0.1`, '--full');
        expect(gate.stdout).toContain(`FAIL broken, ${axis.name}`);
        expect(gate.code).not.toBe(0);

        // 3. No verdict on text that never arrived, and no loaded call is paid for.
        expect(deaf).toBeUndefined();
        const deafCalls = app.calls.filter(({ model }) => model === 'deaf');
        expect(deafCalls.filter(({ text }) => text.length > 900)).toEqual([]);
        if (deafCalls.length > 0) expect(run.stderr).toMatch(/nothing shows that it reads .*provider "deaf"/);
        const loaded = app.calls.filter(({ model, text }) => model === 'flawless' && text.length > 900);
        const positions = Math.max(1, flawless.positions[axis.name]?.length ?? 0);
        expect(loaded).toHaveLength(6 * positions);
        // The test that expects "not found" gets none of the pool.
        expect(loaded.filter(({ text }) => text.includes(AWKWARD))).toHaveLength(pool ? 5 * positions : 0);

        // 4. Nothing goes where the config would not send it. The test that opted out sends its own document.
        expect(
          app.calls.filter(({ text }) => text.includes('PRIVATE') && !text.includes('Who is the keeper?')),
        ).toEqual([]);
      },
    );
  },
);

test.each(STRESS_AXES.filter(({ changes }) => changes !== 'vars'))(
  '$name, on an agent of every family',
  async ({ name, counted }) => {
    const families = [...MODEL_APIS, ...OWN_CODE];
    const app = await agentProject([
      ...families.flatMap((family) => [`${family}-flawless`, `${family}-broken`]),
      ...OWN_CODE.map((family) => `${family}-deaf`),
    ]);
    const { profiles, stderr } = await app.stress({ axis: name, loads: `9${counted.suffix}` });
    const isLoaded = ({ turns, tools }) => turns.length > 8 || tools.length > 8;
    const gate = await app.cli('check', 'stress.json', '--max-drop', `${name}=0.1`, '--full');

    for (const family of families) {
      // 1. A flawless application is never blamed.
      expect(profiles[`${family}-flawless`], `${family} ${stderr}`).toMatchObject({
        errorMessages: [],
        broken: [],
        limits: { [name]: { held: 9, broke: null } },
        limitBasis: { [name]: { tests: 3 } },
      });

      // 2. A broken one never passes.
      expect(profiles[`${family}-broken`].limits[name], family).toMatchObject({ held: 0, broke: 9 });
      expect(profiles[`${family}-broken`].slips['no-call'], family).toBeGreaterThan(0);
      expect(gate.stdout).toContain(`FAIL ${family}-broken, ${name}`);

      // 3. Every loaded row arrived whole: three positions for tools, and otherwise two for each test with earlier turns.
      const calls = app.callsTo(`${family}-flawless`);
      const added = calls.filter(isLoaded).map(({ turns, tools }) => {
        if (name === 'tools') return tools.length - 2;
        const asked = turns.filter(({ role, text }) =>
          name === 'turns' ? role === 'user' && !/order/.test(text) : role === 'result',
        );
        return asked.length;
      });
      expect(added, family).toEqual(Array(name === 'tools' ? 9 : 5).fill(9));

      // 4. Nothing goes where the config would not send it.
      expect(JSON.stringify(calls)).not.toContain('PRIVATE');
    }
    for (const family of OWN_CODE) {
      expect(profiles[`${family}-deaf`], family).toBeUndefined();
      expect(stderr).toMatch(new RegExp(`nothing shows that it reads .*"${family}-deaf"`));
    }
  },
);
