// A project in which the examples and the docs' commands run as written.
import { chmodSync, cpSync, symlinkSync } from 'node:fs';
import { play } from '../../providers/baseline/play.js';
import { binOf, project, ROOT, skipTypeScriptLoader, start } from './project.js';
import { completion, serve } from './server.js';

/** Answers as the solver, in the format of whichever service was called. */
function anyService({ url, json }) {
  const content = json.input ?? json.messages.at(-1).content;
  const text = play(Array.isArray(content) ? content[0].text : content, { kind: 'solver' }) ?? 'Hello, Ada.';
  const usage = { input_tokens: 1, output_tokens: 1 };
  const message = { id: 'm', type: 'message', role: 'assistant' };
  if (url.pathname.endsWith('/messages'))
    return { body: { ...message, content: [{ type: 'text', text }], stop_reason: 'end_turn', usage } };
  if (url.pathname.endsWith('/responses'))
    return { body: { status: 'completed', output: [{ ...message, content: [{ type: 'output_text', text }] }], usage } };
  return url.pathname === '/api/chat'
    ? { body: { message: { role: 'assistant', content: text }, done: true } }
    : completion(text);
}

/** A project that holds the examples, with every service pointed at one loopback server. */
export async function exampleProject(copies = { examples: '.' }) {
  const server = await serve(anyService);
  const addresses = ['OPENAI_BASE_URL', 'ANTHROPIC_BASE_URL', 'OLLAMA_BASE_URL', 'MODEL_PROXY_URL'].map((name) => [
    name,
    server.url,
  ]);
  const keys = ['OPENAI_API_KEY', 'ANTHROPIC_API_KEY', 'MODEL_PROXY_API_KEY'].map((name) => [name, 'test']);
  const folder = project({ env: { ...Object.fromEntries([...addresses, ...keys]), SHARD: '1/4' } });
  // What a run in the checkout has left there is no part of an example.
  const filter = (path) => !/(stress|explained)\.[\w.-]+$/.test(path);
  for (const [from, to] of Object.entries(copies))
    cpSync(`${ROOT}/${from}`, folder.path(to), { recursive: true, filter });
  symlinkSync(`${ROOT}/node_modules/minisearch`, folder.path('node_modules/minisearch'));
  const bin = (name) =>
    `${name}) exec node ${JSON.stringify(binOf(folder.path(`node_modules/${name}`), name))} "\${@:2}";;`;
  chmodSync(
    folder.write(
      'bin/npx',
      `#!/bin/bash\ncase $1 in ${bin('promptfoo')} ${bin('promptfoo-attention')} esac\nexit 127\n`,
    ),
    0o755,
  );
  function shell(script, env = {}, cwd = '.') {
    skipTypeScriptLoader(folder.path(cwd));
    return start('bash', ['-ec', script], {
      cwd: folder.path(cwd),
      env: { ...folder.env, PATH: `${folder.path('bin')}:${process.env.PATH}`, ...env },
    }).done;
  }
  return { ...folder, server, shell };
}
