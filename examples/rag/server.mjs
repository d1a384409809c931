// A public library's help desk, as an HTTP service. It searches its articles, and has a model answer from the best ones.
// The articles are invented, and model-written.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import MiniSearch from 'minisearch';
import { reply } from './reader.mjs';

const articles = JSON.parse(readFileSync(new URL('articles.json', import.meta.url), 'utf8'));
const index = new MiniSearch({ fields: ['title', 'text'] });
index.addAll(articles.map((article, id) => ({ id, ...article })));

const search = (question, topK) =>
  index
    .search(question)
    .slice(0, topK)
    .map(({ id }) => articles[id]);

const server = createServer(async (request, response) => {
  try {
    // A request may bring its own documents, in place of a search.
    const { question, topK, documents = search(question, topK) } = await json(request);
    const answer = await reply(question, documents);
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(answer));
  } catch (error) {
    response.writeHead(500).end(error.message);
  }
});

/** A promptfoo hook, so that one command starts the service too. It stops when promptfoo does. */
export async function beforeAll(context) {
  await once(server.listen(Number(process.env.RAG_PORT ?? 8731), '127.0.0.1').unref(), 'listening');
  return context;
}
