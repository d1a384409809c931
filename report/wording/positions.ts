// A position in a request, in words for someone who has not read how the positions are named.
import { POSITIONS, type Position } from '../../core/positions.js';

interface PositionWords {
  /** To follow "it passes". */
  where: string;
  /** How an application can make use of a position that passes. */
  advice: string;
}

const AMONG_MESSAGES: Record<Position, PositionWords> = {
  before: {
    where: "if the added messages come before the test's own",
    advice: 'Keep what matters near the last message: restate it there, or clear what came after it.',
  },
  between: {
    where: "if the added messages come between the test's own",
    advice: 'Clear earlier, unrelated messages from the chat.',
  },
};

export function positionWords(position: Position): PositionWords {
  if (Object.hasOwn(AMONG_MESSAGES, position)) return AMONG_MESSAGES[position] as PositionWords;
  const isFifth = POSITIONS.some((fifth) => fifth === position);
  const place = isFifth ? `${position === 'middle' ? 'in' : 'at'} the ${position}` : `at "${position}"`;
  return {
    where: `with the test's own material ${place}`,
    advice: `Rank what you send, and put the best match ${place}.`,
  };
}
