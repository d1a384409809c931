// One line of progress on a terminal, which the next overwrites. A pipe or a log gets none.
const QUIET_MS = 1000;
const REFRESH_MS = 200;

let shown = false;

export function showStatus(line: string): void {
  if (!process.stderr.isTTY) return;
  // A line that wraps could not be overwritten.
  process.stderr.write(`\r\x1b[K${line.slice(0, (process.stderr.columns || 80) - 1)}`);
  shown = true;
}

export function clearStatus(): void {
  if (shown) process.stderr.write('\r\x1b[K');
  shown = false;
}

function timeLeft(milliseconds: number): string {
  const seconds = Math.ceil(milliseconds / 1000);
  return seconds < 120 ? `${seconds} s` : `${Math.round(seconds / 60)} min`;
}

/** Returns a function to call after each step of a job. A quick job stays silent, and the last step clears the line. */
export function progress(what: string, total?: number): (steps?: number) => void {
  const start = Date.now();
  let done = 0;
  let next = start + QUIET_MS;
  return (steps = 1) => {
    done += steps;
    if (done === total) return clearStatus();
    const now = Date.now();
    if (now < next) return;
    next = now + REFRESH_MS;
    const count = done.toLocaleString('en');
    showStatus(
      total === undefined
        ? `${count} ${what}`
        : `${count} of ${total.toLocaleString('en')} ${what}, about ${timeLeft(((now - start) * (total - done)) / done)} left`,
    );
  };
}
