// Chooses the axes and the var for a run whose options leave them open, and says why.
import { InputError } from '../core/input-error.js';
import type { StressAxis, StressRun } from './axes/axis.js';
import { STRESS_AXES } from './axes/list.js';

export interface Choice {
  axes: StressAxis[];
  /** The var that holds the documents. Empty if there is none. */
  var: string;
  /** Why the other axes were not chosen, with advice. */
  passedOver: string[];
}

export const nothingToStress = (reasons: readonly string[]): InputError =>
  new InputError(['Nothing can be stressed.', ...reasons].join('\n'));

/** `named` are the axes that the options ask for, if they ask for any. */
export async function chooseAxes(named: readonly StressAxis[] | undefined, run: StressRun): Promise<Choice> {
  const choice: Choice = { axes: [], var: run.options.var, passedOver: [] };
  for (const axis of named ?? STRESS_AXES) {
    const lacksVar = !choice.var && axis.askedBy?.includes('var');
    if (named && !lacksVar) {
      choice.axes.push(axis);
      continue;
    }
    const fit = await axis.fit?.(run);
    if (fit?.fits) {
      choice.axes.push(axis);
      choice.var = fit.var ?? choice.var;
      run.note(`Chose ${axis.name}${fit.var ? `, in the var "${fit.var}",` : ''} because ${fit.why}.`);
    } else if (fit) choice.passedOver.push(`Not ${axis.name}: ${fit.why}`);
  }
  if (choice.axes.length >= (named?.length ?? 1)) return choice;
  const hasAssertions = run.sources.some(({ assertions }) => assertions.length > 0);
  const lead = hasAssertions ? [] : ['No test has an assertion, so none could break. Add some first.'];
  throw nothingToStress([...lead, ...choice.passedOver]);
}
