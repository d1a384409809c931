import type { Statement } from './read.js';

/** For each point, the lines that give the places that it has had, oldest first. */
export function trailsOf(statements: readonly Statement[]): Map<string, Statement[]> {
  const trails = new Map<string, Statement[]>();
  const add = (name: string, source: Statement | undefined): void => {
    if (source && !trails.get(name)?.push(source)) trails.set(name, [source]);
  };
  const followers = new Map<string, string>();
  for (const statement of statements) {
    const { does, name, other = '' } = statement;
    if (does === 'links') followers.set(other, name);
    else if (does !== 'swaps') add(name, statement);
    else {
      const namePlace = trails.get(name)?.at(-1);
      const otherPlace = trails.get(other)?.at(-1);
      add(name, otherPlace);
      add(other, namePlace);
    }
  }
  for (const [placed, trail] of [...trails]) {
    for (let name = followers.get(placed); name && !trails.has(name); name = followers.get(name))
      trails.set(name, trail);
  }
  return trails;
}
