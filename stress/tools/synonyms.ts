// Whether a tool from a pool may do the job of one of the application's own. Calling it would then be no fault.
import type { Tool } from '../../promptfoo/tools/tool.js';
import { nameWords } from '../sources/var-names.js';
import { stemOf, stemsIn } from './agent.js';

/** Verbs that tools use for one job. */
const VERBS = [
  'get read fetch retrieve lookup look show view describe load open check track find search query list browse',
  'create add new make insert write save place book schedule register submit',
  'update edit change modify set patch write rename move reschedule',
  'delete remove cancel drop clear close void archive',
  'send post notify email message reply',
  'run execute start trigger calculate compute evaluate',
].map((words) => words.split(' '));

const EMPTY_WORDS = 'up info information detail data current all record item tool'.split(' ').map(stemOf);

export const startsWithVerb = ({ name }: Tool): boolean => VERBS.flat().includes(nameWords(name).split(' ')[0] ?? '');

function partsOf({ name }: Tool): { jobs: number[]; subject: string[] } {
  const words = nameWords(name).split(' ');
  const verb = words.find((word) => VERBS.flat().includes(word));
  return {
    jobs: VERBS.flatMap((verbs, at) => (verb && verbs.includes(verb) ? at : [])),
    subject: stemsIn(words.filter((word) => word !== verb).join(' ')).filter((word) => !EMPTY_WORDS.includes(word)),
  };
}

/** Most of one's description is in the other's. */
function saysTheSame(one: Tool, other: Tool): boolean {
  const [shorter = [], longer = []] = [one, other]
    .map((tool) => stemsIn(tool.description))
    .sort((a, b) => a.length - b.length);
  return shorter.length >= 3 && shorter.filter((word) => longer.includes(word)).length >= 0.75 * shorter.length;
}

/** Their names share a subject, and no verb shows that they do different things to it. Or they are described alike. */
export function mayDoSameJob(one: Tool, other: Tool): boolean {
  const [first, second] = [partsOf(one), partsOf(other)];
  const sharesSubject = first.subject.some((word) => second.subject.includes(word));
  const hasOtherVerb =
    first.jobs.length > 0 && second.jobs.length > 0 && !first.jobs.some((job) => second.jobs.includes(job));
  const isNameless = first.subject.length === 0 || second.subject.length === 0;
  const sharesJob = first.jobs.some((job) => second.jobs.includes(job));
  return (
    nameWords(one.name) === nameWords(other.name) ||
    (!hasOtherVerb && (sharesSubject || (isNameless && sharesJob) || saysTheSame(one, other)))
  );
}
