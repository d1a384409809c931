// The help desk's model. With RAG_MODEL set, that is a model in Ollama. Otherwise a script stands in for one.
const { RAG_MODEL, OLLAMA_BASE_URL = 'http://127.0.0.1:11434' } = process.env;

/** The script reads only this many of a prompt's last documents. */
const REMEMBERS = 12;

const wordsIn = (text) => new Set(text.toLowerCase().match(/[a-z]{3,}/g));

/** Answers with the text that shares the most words with the question. */
function scriptedReply(question, documents) {
  const shared = ({ text }) => [...wordsIn(text)].filter((word) => wordsIn(question).has(word)).length;
  const [best] = documents.slice(-REMEMBERS).sort((a, b) => shared(b) - shared(a));
  return { output: best?.text ?? 'I do not know.', metadata: { simulated: true } };
}

async function modelReply(question, documents) {
  const articles = documents.map(({ title, text }) => `${title}: ${text}`).join('\n');
  const messages = [
    { role: 'system', content: "You are a library's help desk. Answer in one sentence, from the articles alone." },
    { role: 'user', content: `Articles:\n${articles}\n\nQuestion: ${question}` },
  ];
  const options = { temperature: 0, num_ctx: 4096, num_predict: 200 };
  const response = await fetch(`${OLLAMA_BASE_URL}/api/chat`, {
    method: 'POST',
    body: JSON.stringify({ model: RAG_MODEL, messages, options, stream: false }),
  });
  const { message, error, done_reason, prompt_eval_count: prompt, eval_count: completion } = await response.json();
  if (error) throw new Error(error);
  const tokenUsage = { prompt, completion, total: prompt + completion };
  return { output: message.content, finishReason: done_reason, tokenUsage };
}

export const reply = RAG_MODEL ? modelReply : scriptedReply;
