import type { About, SuiteOptions } from '../../analysis/about.js';
import type { Report } from '../../analysis/report-data.js';
import type { Section } from '../../core/table.js';
import { listed, plural } from '../../core/text.js';

export function formatOptions({ protocol, rows, tasks, samples, variants, seeds }: SuiteOptions): string {
  return [
    `protocol ${protocol}`,
    `${plural(rows, 'row')} from ${plural(tasks, 'task')} and ${plural(samples, 'sample')}`,
    variants.length > 0 ? `with ${variants.join('; ')}` : 'standard options',
    ...(seeds.length > 0 ? [`seed ${listed(seeds)}`] : []),
  ].join(', ');
}

/**
 * Says what the report discloses that could leak rows. `isWhole` is true for formats that include the misses' texts.
 */
export function givenAway(
  { about, providers = [] }: Pick<Report, 'about'> & Partial<Report>,
  isWhole: boolean,
): string {
  if (about.public) return 'This is a public report. It holds no seed, row id, prompt, key or reply.';
  const has = (wanted: (profile: Report['providers'][number]) => unknown[]): boolean =>
    providers.some((profile) => wanted(profile).length > 0);
  const held = [
    about.options.some(({ seeds }) => seeds.length > 0) && 'the seed (which rebuilds every row and key)',
    isWhole &&
      has(({ misses, examples }) => [...misses, ...Object.keys(examples)]) &&
      'the ids, prompts, keys and replies of some rows',
    has(({ broken, limits }) => (isWhole ? Object.keys(limits) : broken)) && 'your own tests and their replies',
    has(({ errorMessages }) => errorMessages) && 'error messages',
    'the names of prompts, providers and files',
  ].filter((each) => typeof each === 'string');
  return `This report gives away ${listed(held)}. Add --public before you publish it.`;
}

export const formatMade = ({ date, version }: About): string => `Made on ${date} by promptfoo-attention ${version}.`;

export function aboutSection(report: Pick<Report, 'about'> & Partial<Report>, isWhole = false): Section {
  const { about } = report;
  const options = about.options.map((each) => `${each.suite}: ${formatOptions(each)}.`);
  return { title: 'About this report', notes: [formatMade(about), ...options, givenAway(report, isWhole)] };
}
