// A script that stands in for a model. It reads only the two ends of a long message,
// and answers with the sentence that shares the most words with the question.
const READS = 700;

const wordsIn = (text) =>
  new Set(
    text
      .toLowerCase()
      .match(/[a-z]{4,}|psi/g)
      ?.map((word) => word.slice(0, 6)),
  );

export default class Skimmer {
  id() {
    return 'skimmer';
  }

  async callApi(prompt) {
    const [articles, question] = JSON.parse(prompt).at(-1).content.split('\n\nQuestion: ');
    const read = articles.length > 2 * READS ? `${articles.slice(0, READS)}\n${articles.slice(-READS)}` : articles;
    const asked = wordsIn(question);
    const shared = (sentence) => [...wordsIn(sentence)].filter((word) => asked.has(word)).length;
    const [best] = read.match(/[A-Z][^.\n]+\./g).sort((a, b) => shared(b) - shared(a));
    return { output: best, metadata: { simulated: true } };
  }
}
