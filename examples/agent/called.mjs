/** Passes if the reply is one call, to the test's `tool`, with its `id` among the arguments. */
export default function called(output, { vars: { tool, id } }) {
  const calls = Array.isArray(output) ? output : (output?.tool_calls ?? []);
  const { name, arguments: args } = calls[0]?.function ?? {};
  const pass = calls.length === 1 && name === tool && Object.values(JSON.parse(args)).includes(id);
  return { pass, score: Number(pass), reason: `Wanted one call to ${tool}, with ${id}` };
}
