// A script that stands in for a model. It remembers only the last 20 messages,
// and answers with the customer's statement that shares the most words with the question.
const MESSAGES_REMEMBERED = 20;

const wordsIn = (text) => new Set(text.toLowerCase().match(/[a-z]{4,}/g));

export default class Forgetful {
  id() {
    return 'forgetful';
  }

  async callApi(prompt) {
    const remembered = JSON.parse(prompt).slice(-MESSAGES_REMEMBERED);
    const said = remembered.filter(({ role }) => role === 'user').map(({ content }) => content);
    const asked = wordsIn(said.pop());
    const shared = (text) => [...wordsIn(text)].filter((word) => asked.has(word)).length;
    const statements = said.filter((text) => !text.includes('?') && shared(text) > 0);
    // The newest of equal statements wins, so that a correction does.
    const [best] = statements.reverse().sort((a, b) => shared(b) - shared(a));
    return {
      output: best ? `You told me: "${best}"` : 'You have not told me that.',
      metadata: { simulated: true },
    };
  }
}
