import { modelName, startOllama } from '../../tools/bench/ollama.js';

export const MODEL = modelName('135M');

export default async function setUp({ provide }) {
  const { url, stop } = await startOllama('135M');
  provide('ollama', url);
  return stop;
}
