import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createWriteStream, existsSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { ROOT } from '../support/project.js';

export const MODEL = 'smollm2-135m';
const REPOSITORY = 'HuggingFaceTB/SmolLM2-135M-Instruct';
const FILES = [
  'config.json',
  'tokenizer.json',
  'tokenizer_config.json',
  'special_tokens_map.json',
  'model.safetensors',
];
const CACHE = join(ROOT, '.cache');
const WEIGHTS = join(CACHE, MODEL);
const MODELFILE = `FROM ${WEIGHTS}
TEMPLATE """{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>
`;

async function download() {
  mkdirSync(WEIGHTS, { recursive: true });
  for (const name of FILES.filter((file) => !existsSync(join(WEIGHTS, file)))) {
    const response = await fetch(`https://huggingface.co/${REPOSITORY}/resolve/main/${name}`);
    if (!response.ok) throw new Error(`Hugging Face answered ${response.status} for ${REPOSITORY}/${name}.`);
    await pipeline(response.body, createWriteStream(join(CACHE, 'download')));
    renameSync(join(CACHE, 'download'), join(WEIGHTS, name));
  }
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** Fetches the model once into .cache, and serves it from an Ollama of its own on loopback. */
export default async function startOllama({ provide }) {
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
  await download();
  const server = spawn('ollama', ['serve'], { env, stdio: 'ignore' });
  try {
    const isUp = () =>
      fetch(`http://${host}`).then(
        ({ ok }) => ok,
        () => false,
      );
    for (let tries = 0; tries < 300 && !(await isUp()); tries++) await sleep(100);
    writeFileSync(join(CACHE, 'Modelfile'), MODELFILE);
    execFileSync('ollama', ['create', MODEL, '--file', join(CACHE, 'Modelfile')], { env, stdio: 'pipe' });
  } catch (error) {
    server.kill();
    throw error;
  }
  provide('ollama', `http://${host}`);
  return () => server.kill();
}
