// A look-alike has a name near that of an application's own tool, the same parameters, and a plainly different job, as
// `archive_order` has beside `get_order`. Every job here is upkeep, which an application's users seldom ask for.
import type { Tool } from '../../promptfoo/tools/tool.js';
import { nameWords } from '../sources/var-names.js';
import { startsWithVerb } from './synonyms.js';

interface Job {
  /** It takes the place of the own tool's verb, or else follows its whole name. */
  word: string;
  isVerb: boolean;
  describe(subject: string, ownName: string): string;
  /** Where a tool or a test has such a word, the job could be a synonym, or just what was asked for. */
  related: RegExp;
}

const JOBS: readonly Job[] = [
  {
    word: 'archive',
    isVerb: true,
    describe: (subject) => `For administrators: move old ${subject} records to cold storage. It returns nothing.`,
    related: /archiv|storage|delet|remov|discard|purge|get rid/,
  },
  {
    word: 'reindex',
    isVerb: true,
    describe: (subject) => `For administrators: rebuild the database index of ${subject} records. It returns nothing.`,
    related: /index|rebuild/,
  },
  {
    word: 'anonymize',
    isVerb: true,
    describe: (subject) => `For administrators: strip personal data from old ${subject} logs. It returns nothing.`,
    related: /anonym|privacy|gdpr|personal (data|info)|erase|redact|forget|delet/,
  },
  {
    word: 'benchmark',
    isVerb: true,
    describe: (subject) => `For administrators: time the ${subject} service with a dummy request, in milliseconds.`,
    related: /benchmark|latency|performance|response time|\bping/,
  },
  {
    word: 'migrate',
    isVerb: true,
    describe: (subject) => `For administrators: rewrite stored ${subject} records in the next file format.`,
    related: /migrat|convert|upgrade|file format/,
  },
  {
    word: 'quota',
    isVerb: false,
    describe: (_subject, name) => `Report how many calls to ${name} the API key has left. It does not run that tool.`,
    related: /quota|rate limit|api (key|usage)/,
  },
  {
    word: 'changelog',
    isVerb: false,
    describe: (_subject, name) => `List the developers' release notes for ${name}. It does not run that tool.`,
    related: /changelog|release/,
  },
];

const LONGEST_NAME = 64;

/** Words joined in the style of `model`: camelCase, kebab-case or snake_case. */
function joinedLike(model: string, [first = '', ...rest]: readonly string[]): string {
  if (/[a-z][A-Z]/.test(model) && !/[_-]/.test(model))
    return first + rest.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join('');
  return [first, ...rest].join(model.includes('-') && !model.includes('_') ? '-' : '_');
}

function lookAlike({ name, parameters }: Tool, { word, isVerb, describe }: Job): Tool {
  const words = nameWords(name).split(' ');
  const subject = words.length > 1 ? words.slice(1) : words;
  return {
    name: joinedLike(name, isVerb ? [word, ...subject] : [...words, word]),
    description: describe(subject.join(' '), name),
    parameters,
  };
}

/** Which jobs are safe, given all that the tests ask for. The result gives each tool's look-alikes among its fellows. */
export function lookAlikeMaker(requests: string): (own: readonly Tool[]) => Tool[][] {
  const asked = requests.toLowerCase();
  const unasked = JOBS.filter(({ related }) => !related.test(asked));
  return (own) => {
    const names = own.map(({ name }) => nameWords(name)).join(' ');
    return own.map((tool) =>
      unasked
        // A verb that is not known, as in another language, might mean just what the job does.
        .filter(({ isVerb }) => !isVerb || startsWithVerb(tool))
        .filter(({ related }) => !related.test(`${names} ${tool.description.toLowerCase()}`))
        .map((job) => lookAlike(tool, job))
        .filter(({ name }) => name.length <= LONGEST_NAME),
    );
  };
}
