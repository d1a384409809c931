// A script that stands in for a model, with two weaknesses: it reads only the first 20 tools, and takes the newest id.
const TOOLS_READ = 20;
const TOOL_BY_WORD = {
  cancel: 'cancel_order',
  stock: 'check_stock',
  repair: 'get_repair_status',
  order: 'track_order',
};

export default class Hasty {
  constructor({ config }) {
    this.config = config;
  }

  id() {
    return 'hasty';
  }

  async callApi(prompt, context) {
    const tools = context.prompt.config?.tools ?? this.config.tools;
    const request = JSON.parse(prompt).findLast(({ role }) => role === 'user').content;
    const name = TOOL_BY_WORD[Object.keys(TOOL_BY_WORD).find((word) => request.toLowerCase().includes(word))];
    const tool = tools.slice(0, TOOLS_READ).find((each) => each.function.name === name)?.function;
    const id = prompt.match(/[A-Z]{3}-\d+/g)?.at(-1);
    const call = tool && { name, arguments: JSON.stringify({ [tool.parameters.required[0]]: id }) };
    return {
      output: call ? [{ type: 'function', function: call }] : 'I cannot do that.',
      metadata: { simulated: true },
    };
  }
}
