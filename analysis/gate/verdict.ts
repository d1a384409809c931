export const EXIT = { pass: 0, fail: 1, unjudged: 2 } as const;

export interface Finding {
  status: keyof typeof EXIT | 'note';
  text: string;
}

export interface Verdict {
  status: keyof typeof EXIT;
  findings: Finding[];
}

export const unjudged = (text: string): Finding => ({ status: 'unjudged', text });

export const note = (text: string): Finding => ({ status: 'note', text });
