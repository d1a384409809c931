// promptfoo labels a prompt with its whole text, unless the config gives it a label.

/** promptfoo labels a prompt from a file as "path: text" or "label: path: text". */
const FROM_FILE = /^(?:([^\n{]{1,80}?): )?(?:[^\n{:]*[\\/])?([^\s{:\\/]+\.(?:txt|md|j2|jsonl?|ya?ml|csv)): /;
const LOOKS_LIKE_TEXT = /\{[{%]|\n|^\s*[[{]|=>|^.{81}/;

/** The label that the config gave, or else the file's name. Nothing if promptfoo's label is only the prompt's text. */
export function nameInLabel(label: string, isText: boolean): string | undefined {
  const [, given, file] = FROM_FILE.exec(label) ?? [];
  return given ?? file ?? (isText || LOOKS_LIKE_TEXT.test(label) ? undefined : label);
}
