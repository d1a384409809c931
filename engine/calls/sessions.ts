// For an application that takes one message at a time and keeps a session: sends a row's earlier messages one by one.
// It stands between the journal and the budget. So a row that has its reply sends none of them again, and each one counts.
//
// Each row is a new session, and each message is sent with the latest id that the application gave. An HTTP provider
// gets that id from its `sessionParser`. Without one, each row makes up its own. A row that was interrupted starts its
// session again under --resume.
import { randomUUID } from 'node:crypto';
import type { Vars } from '../../promptfoo/host-suite.js';
import type { ProviderEntry } from '../../promptfoo/provider-setup.js';
import { valueAt } from '../../promptfoo/records.js';
import { failedStatus } from '../../promptfoo/response.js';
import { requestTemplate, usesVar } from '../../promptfoo/templates.js';
import type { CallWrapper } from './wrap-calls.js';

export const NO_SESSION =
  'it takes one message at a time and gives no sessionId, so earlier turns would not reach it (write the prompt as a chat, return a sessionId, or mend the sessionParser)';

/** Whether the client names the session, and not the server. */
export const namesOwnSession = (entry: ProviderEntry, vars: Vars): boolean =>
  !valueAt(entry.config, 'sessionParser') &&
  ('sessionId' in vars ||
    usesVar(requestTemplate(entry) + JSON.stringify(valueAt(entry.config, 'headers')), 'sessionId'));

export const inSession: CallWrapper =
  (call, entry) =>
  async (prompt, given = {}, options) => {
    const { attentionEarlier: earlier = [], ...context } = given;
    if (earlier.length === 0) return call(prompt, context, options);
    const { vars = {} } = context;
    let sessionId = namesOwnSession(entry, vars) ? randomUUID() : undefined;
    let cost = 0;
    // A repeated message must reach the server. The cache of a Python provider goes by the vars alone.
    const send = (text: string): ReturnType<typeof call> =>
      call(text, { ...context, vars: { ...vars, sessionId, attentionCall: randomUUID() }, bustCache: true }, options);
    for (const message of earlier) {
      const response = await send(message);
      if (response.error || failedStatus(response)) return response;
      sessionId = (response.sessionId as typeof sessionId) ?? sessionId;
      if (!sessionId) return { error: `The turns were not sent, because ${NO_SESSION}.` };
      cost += response.cost ?? 0;
    }
    const last = await send(prompt);
    return cost > 0 ? { ...last, cost: cost + (last.cost ?? 0) } : last;
  };
