const SYSTEM = "You are a bike shop's assistant. Remember what the customer tells you, and answer in one sentence.";

/** `history` holds the earlier messages, each with a `role` and a `content`. */
export default function prompt({ vars: { history, message } }) {
  return [{ role: 'system', content: SYSTEM }, ...history, { role: 'user', content: message }];
}
