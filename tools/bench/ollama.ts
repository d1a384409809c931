// An Ollama of its own on loopback, with SmolLM2 models from Hugging Face. Both keep their files in .cache.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createWriteStream, existsSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';

export type Size = '135M' | '360M' | '1.7B';

export const modelName = (size: Size): string => `smollm2-${size.toLowerCase()}`;

export const CACHE = resolve('.cache');
const FILES = [
  'config.json',
  'tokenizer.json',
  'tokenizer_config.json',
  'special_tokens_map.json',
  'model.safetensors',
];

/** ChatML. Tools go into the system message, and calls between the tags that SmolLM2 was trained to write. */
const modelfile = (weights: string): string => `FROM ${weights}
TEMPLATE """{{ if .Tools }}<|im_start|>system
{{ .System }}

You have access to the following tools:
<tools>{{ json .Tools }}</tools>

Write a call in exactly this form, with no other text:
<tool_call>[{"name": "func_name", "arguments": {"argument1": "value1"}}]</tool_call><|im_end|>
{{ end }}{{ range .Messages }}{{ if or (ne .Role "system") (not $.Tools) }}<|im_start|>{{ .Role }}
{{ .Content }}{{ if .ToolCalls }}<tool_call>[{{ range .ToolCalls }}{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}{{ end }}]</tool_call>{{ end }}<|im_end|>
{{ end }}{{ end }}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>
`;

async function download(size: Size): Promise<string> {
  const [repository, folder] = [`HuggingFaceTB/SmolLM2-${size}-Instruct`, join(CACHE, modelName(size))];
  mkdirSync(folder, { recursive: true });
  for (const name of FILES.filter((file) => !existsSync(join(folder, file)))) {
    const response = await fetch(`https://huggingface.co/${repository}/resolve/main/${name}`);
    if (!response.ok || !response.body)
      throw new Error(`Hugging Face answered ${response.status} for ${repository}/${name}.`);
    await pipeline(response.body, createWriteStream(join(CACHE, 'download')));
    renameSync(join(CACHE, 'download'), join(folder, name));
  }
  return folder;
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

export async function startOllama(size: Size): Promise<{ url: string; stop(): void }> {
  const host = `127.0.0.1:${await freePort()}`;
  const env = {
    PATH: process.env.PATH,
    HOME: CACHE,
    OLLAMA_HOST: host,
    OLLAMA_NO_CLOUD: '1',
    OLLAMA_FLASH_ATTENTION: '0',
  };
  try {
    execFileSync('ollama', ['--version'], { env, stdio: 'ignore' });
  } catch {
    throw new Error('Ollama is not on PATH. Install it from https://ollama.com, or from conda-forge.');
  }
  const weights = await download(size);
  const server = spawn('ollama', ['serve'], { env, stdio: 'ignore' });
  try {
    const isUp = (): Promise<boolean> =>
      fetch(`http://${host}`).then(
        ({ ok }) => ok,
        () => false,
      );
    for (let tries = 0; tries < 300 && !(await isUp()); tries++) await sleep(100);
    const ollama = (...args: string[]): string => execFileSync('ollama', args, { env, stdio: 'pipe' }).toString();
    writeFileSync(join(CACHE, 'Modelfile'), modelfile(weights));
    if (!ollama('list').includes(`${modelName(size)}:`))
      ollama('create', modelName(size), '--file', join(CACHE, 'Modelfile'));
  } catch (error) {
    server.kill();
    throw error;
  }
  return { url: `http://${host}`, stop: () => server.kill() };
}
