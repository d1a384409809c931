const SYSTEM = "You are a bike shop's assistant. Answer the customer's last message by calling one tool.";
/** Without it, a small model answers a later turn in words, as the earlier ones were. */
const REMINDER = 'Reply only with a tool call.';

/** `history` holds the earlier exchanges, if there are any. */
export default function prompt({ vars: { history = [], message } }) {
  const earlier = history.flatMap(({ user, assistant }) => [
    { role: 'user', content: user },
    { role: 'assistant', content: assistant },
  ]);
  return [{ role: 'system', content: SYSTEM }, ...earlier, { role: 'user', content: `${message}\n\n${REMINDER}` }];
}
