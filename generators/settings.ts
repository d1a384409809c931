import type { Article } from './distraction/articles.js';
import { ownArticles, ownQuestions } from './distraction/own-lists.js';
import type { Question } from './distraction/questions.js';
import { TARGETS } from './geometry/ask.js';
import type { Shape } from './geometry/background.js';
import { parentCount, pointTypesIn } from './geometry/points.js';
import { QUERY_TYPES } from './geometry/queries.js';
import { TRANSFORM_TYPES } from './geometry/transforms.js';
import { digest } from './identity.js';
import { InputError } from './input-error.js';
import type { AttentionOptions } from './options.js';
import type { Suite } from './task.js';

/** The options that shape rows, with the defaults filled in. */
export interface Settings {
  seed: string;
  passScore: number;
  promptLabel: string | undefined;
  geometry: Pick<Shape, 'dim' | 'queries' | 'pointTypes' | 'transformTypes' | 'noise'>;
  distraction: {
    counts: 'fixed' | 'varied';
    news: readonly Article[] | undefined;
    questions: readonly Question[] | undefined;
  };
  /** How each suite's rows depart from the standard ones, such as "dim=2". Reports keep variants apart. */
  variants: Record<Suite, string>;
}

export const STANDARD_VARIANT = 'standard';

function geometrySettings(options: Omit<AttentionOptions, 'blocks'>): Settings['geometry'] {
  const { dim = 3, queries = ['position', 'position', 'position'], noise = 'points' } = options;
  const possible = pointTypesIn(dim);
  const misfit = options.pointTypes?.find((type) => !possible.includes(type));
  if (misfit)
    throw new InputError(
      `pointTypes has "${misfit}", which ${dim}D lacks. The ${dim}D types are ${possible.join(', ')}.`,
    );
  const pointTypes = possible.filter((type) => options.pointTypes?.includes(type) ?? true);
  if (pointTypes.every((type) => parentCount(type) > 1)) {
    const steps = possible.filter((type) => parentCount(type) === 1).join(', ');
    throw new InputError(
      `With these pointTypes no point can leave the origin, which breaks guarantee 5, "No free points". Add one of ${steps}.`,
    );
  }
  const overused = QUERY_TYPES.find((type) => queries.filter((other) => other === type).length > TARGETS);
  if (overused) {
    throw new InputError(
      `queries can hold "${overused}" ${TARGETS} times at most, once for each of the chain's deepest points.`,
    );
  }
  const transformTypes = TRANSFORM_TYPES.filter((type) => options.transformTypes?.includes(type) ?? true);
  return { dim, queries, pointTypes, transformTypes, noise };
}

function variant(values: Record<string, unknown>, defaults: Record<string, unknown>): string {
  const changed = Object.keys(values).filter((name) => String(values[name]) !== String(defaults[name]));
  return changed.map((name) => `${name}=${values[name]}`).join(' ') || STANDARD_VARIANT;
}

export function settingsOf(options: Omit<AttentionOptions, 'blocks'>): Settings {
  const geometry = geometrySettings(options);
  const counts = options.counts ?? 'fixed';
  const news = options.news === undefined ? undefined : ownArticles(options.news);
  const questions = options.questions === undefined ? undefined : ownQuestions(options.questions);
  const fingerprint = (list: unknown): string | undefined => (list ? digest(list).slice(0, 6) : undefined);
  return {
    seed: String(options.seed ?? 0),
    passScore: options.passScore ?? 1,
    promptLabel: options.promptLabel,
    geometry,
    distraction: { counts, news, questions },
    variants: {
      geometry: variant(geometry, { ...geometrySettings({ dim: geometry.dim }), dim: 3 }),
      distraction: variant({ counts, news: fingerprint(news), questions: fingerprint(questions) }, { counts: 'fixed' }),
    },
  };
}
