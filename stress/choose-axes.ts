// Chooses the axes and the var for a run whose options leave them open, and says why.
import { InputError } from '../core/input-error.js';
import type { Fit, StressAxis, StressRun } from './axes/axis.js';
import { STRESS_AXES } from './axes/list.js';
import { whyNotLoads } from './loads.js';
import type { Settings } from './options.js';

export interface Choice {
  axes: StressAxis[];
  /** The var that holds the documents. Empty if there is none. */
  var: string;
  /** Why the other axes were not chosen, with advice. */
  passedOver: string[];
}

export const nothingToStress = (reasons: readonly string[]): InputError =>
  new InputError(['Nothing can be stressed.', ...reasons].join('\n'));

/** Of the axes that fit an application, those that cannot take the pool or the loads that were given, and why. */
function unsuitedAmong(axes: readonly StressAxis[], loads: Settings['loads'], run: StressRun): Map<StressAxis, string> {
  const path = run.options.with === 'filler' ? undefined : run.options.with;
  const claimers = path ? axes.filter((axis) => axis.claimsPool?.(path, run)) : [];
  const takesPool = (axis: StressAxis): boolean =>
    !path || (claimers.length > 0 ? claimers.includes(axis) : !axis.claimsPool);
  return new Map(
    axes.flatMap((axis) => {
      const why = takesPool(axis) ? whyNotLoads(axis, loads) : 'The pool is for another axis.';
      return why ? [[axis, why] as const] : [];
    }),
  );
}

export async function chooseAxes({ axes: named, loads }: Settings, run: StressRun): Promise<Choice> {
  const choice: Choice = { axes: [], var: run.options.var, passedOver: [] };
  const obvious = new Map<string, string[]>();
  let doubt: InputError | undefined;
  const chosenFor = new Map<StressAxis, string>();
  for (const axis of named ?? STRESS_AXES) {
    const lacksVar = !choice.var && axis.askedBy?.includes('var');
    if (named && !lacksVar) {
      choice.axes.push(axis);
      continue;
    }
    const fit = await axis.fit?.(run).catch((error): Fit => {
      if (named || !(error instanceof InputError)) throw error;
      doubt ??= error;
      return { fits: false, why: error.message };
    });
    if (fit?.fits) {
      choice.axes.push(axis);
      choice.var = fit.var ?? choice.var;
      chosenFor.set(axis, `Chose ${axis.name}${fit.var ? `, in the var "${fit.var}",` : ''} because ${fit.why}.`);
    } else if (fit?.isObvious) obvious.set(fit.why, [...(obvious.get(fit.why) ?? []), axis.name]);
    else if (fit) choice.passedOver.push(`Not ${axis.name}: ${fit.why}`);
  }
  // An agent's vars often hold long texts, of which none need be documents. Elsewhere the user must choose.
  if (doubt && !choice.axes.some(({ changes }) => changes === 'tools')) throw doubt;
  const unsuited = named ? new Map() : unsuitedAmong(choice.axes, loads, run);
  for (const [axis, why] of unsuited) choice.passedOver.push(`Not ${axis.name}: ${why}`);
  choice.axes = choice.axes.filter((axis) => !unsuited.has(axis));
  for (const [axis, sentence] of chosenFor) if (!unsuited.has(axis)) run.note(sentence);
  if (choice.axes.length >= (named?.length ?? 1)) return choice;
  const hasAssertions = run.sources.some(({ assertions }) => assertions.length > 0);
  const lead = hasAssertions ? [] : ['No test has an assertion, so none could break. Add some first.'];
  throw nothingToStress([
    ...lead,
    ...choice.passedOver,
    ...[...obvious].map(([why, names]) => `Not ${names.join(' or ')}: ${why}`),
  ]);
}
