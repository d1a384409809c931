// Scripted applications for stress runs: a chat model and an HTTP service that answer the locker tests.
import { stressInLibrary } from './library.js';
import { project } from './project.js';
import { completion, openai, serve } from './server.js';
import { lockerTests } from './stress.js';

export const PROMPT = { label: 'ask', raw: '{{context}}\n\n{{question}}' };

/** What a flawless reader makes of a prompt's last question. Anything over 400 characters has had text added. */
export function read(text) {
  const locker = Number([...text.matchAll(/code of locker (\d+)\?/g)].at(-1)[1]);
  return {
    text,
    locker,
    code: new RegExp(`locker ${locker} is (\\w+)`).exec(text)?.[1] ?? 'No idea',
    isLoaded: text.length > 400,
  };
}

export const refusal = (status, message) => ({ status, body: { error: { message } } });

/** A project with one provider for each model. A model gives its reply's text, or a whole response. */
export async function application(models, config = {}) {
  const server = await serve((request) => {
    const { model, messages } = request.json;
    const reply = models[model](read(messages.map(({ content }) => content).join('\n')), request);
    return typeof reply === 'string' ? completion(reply) : reply;
  });
  const folder = project();
  const providers = Object.keys(models).map((name) => openai(server, name));
  const configure = (more) =>
    folder.write('promptfooconfig.yaml', { prompts: [PROMPT], providers, tests: lockerTests(12), ...config, ...more });
  configure();
  return {
    ...folder,
    server,
    providers,
    configure,
    stress: (options) => stressInLibrary(folder, { loads: [300], ...options }),
  };
}

export const PROBED_LOAD = ['--var', 'context', '--loads', '300'];
export const ONE_LOAD = [...PROBED_LOAD, '--no-probe'];

export const profilesIn = async (folder, file = 'stress.json') =>
  Object.fromEntries((await folder.report(file)).providers.map((profile) => [profile.label, profile]));

/** The gate's line for one provider. */
export const lineOf = ({ stdout }, name) =>
  new RegExp(`(?:PASS|FAIL|CANNOT JUDGE) ${name}, documents.*`).exec(stdout)?.[0];
