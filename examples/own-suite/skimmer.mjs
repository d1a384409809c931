// A script that stands in for a model, so that the example runs offline. It reads only the first 20 lockers.
export default class Skimmer {
  id = () => 'skimmer';

  async callApi(prompt) {
    const [, asked] = /code of locker (\d+)/.exec(prompt);
    const line = prompt.split('\n')[Math.min(asked, 20) - 1];
    return { output: `Answer: ${line.slice(-5, -1)}`, metadata: { simulated: true } };
  }
}
