// How often to ask one request before believing the answer.
//
// Delta debugging assumes that a test gives the same result each time. An application may not, and one failure by chance
// would send a search into the wrong half for good. So a search believes a failure only when it repeats. It believes a
// pass at once, until the application has passed a load that it also fails. What is stated as a cause rests on controls,
// which are asked afresh, until one result leads by three, or by four once the application has shown that it is random.
import type { Inquiry, Reply } from './inquiry.js';

/** A request, told by what stands in each place of the broken row's load. */
export interface Variant {
  /** The indexes of the row's own items that it keeps, in any order. */
  kept: readonly number[];
  /** What takes the places of the others. Without this, they are left out. */
  standIns?: 'filler' | 'spares' | undefined;
  /** Without this, that of the broken row. */
  position?: string | undefined;
}

export interface Settled {
  result: 'fails' | 'passes' | 'mixed';
  failed: number;
  calls: number;
  /** One of the failures. */
  wrong: Reply | undefined;
}

export interface Repeater {
  ask(variant: Variant): Inquiry<Variant, Reply>;
  /** For a search: whether it fails in the wanted way. */
  reproduces(variant: Variant, isAlike: (reply: Reply) => boolean): Inquiry<Variant, boolean>;
  /** For a control. */
  settle(variant: Variant): Inquiry<Variant, Settled>;
}

/** A call had no grade, so the inquiry cannot go on. */
export class NoGrade extends Error {}

const MOST_SEARCH_CALLS = 5;
/** A control with more results than this against it is mixed. */
const MOST_CONTRARY = 2;

/** `size` is that of the whole load. */
export function repeater(size: number, onCall: () => void): Repeater {
  const firstResults = new Map<string, boolean>();
  let isRandom = false;
  let passesByChance = false;

  function* ask(variant: Variant): Inquiry<Variant, Reply> {
    const [reply] = (yield [variant]) as [Reply];
    onCall();
    if (reply.error !== undefined) throw new NoGrade(reply.error);
    const key = JSON.stringify([variant.kept.toSorted(), variant.standIns, variant.position]);
    if (!firstResults.has(key)) firstResults.set(key, reply.passed);
    passesByChance ||= reply.passed && variant.kept.length === size && !variant.position;
    isRandom ||= passesByChance || firstResults.get(key) !== reply.passed;
    return reply;
  }

  return {
    ask,
    *reproduces(variant, isAlike) {
      let lead = 0;
      for (let calls = 0; calls < MOST_SEARCH_CALLS && Math.abs(lead) < 2; calls++) {
        const reply = yield* ask(variant);
        if (reply.passed) lead -= passesByChance ? 1 : 2;
        else lead += isAlike(reply) ? 1 : -1;
      }
      return lead > 0;
    },
    *settle(variant) {
      let wrong: Reply | undefined;
      for (let calls = 1, failed = 0; ; calls++) {
        const reply = yield* ask(variant);
        if (!reply.passed) {
          failed++;
          wrong = reply;
        }
        const passed = calls - failed;
        if (Math.abs(failed - passed) >= (isRandom ? 4 : 3))
          return { result: failed > passed ? 'fails' : 'passes', failed, calls, wrong };
        if (Math.min(failed, passed) > MOST_CONTRARY) return { result: 'mixed', failed, calls, wrong };
      }
    },
  };
}
