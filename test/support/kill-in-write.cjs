// Preloaded to send the process KILL_WITH when it has written half of a file whose name starts with KILL_IN.
const fs = require('node:fs');
const { basename } = require('node:path');

const { open, write } = fs;
const watched = new Set();

fs.open = (path, ...rest) => {
  const done = rest.pop();
  open(path, ...rest, (error, file) => {
    if (basename(String(path)).startsWith(process.env.KILL_IN) && !path.includes('promptfoo-attention-'))
      watched.add(file);
    done(error, file);
  });
};

fs.write = (file, data, ...rest) => {
  if (!watched.has(file)) return write(file, data, ...rest);
  fs.writeSync(file, data.slice(0, data.length / 2));
  process.kill(process.pid, process.env.KILL_WITH);
  setTimeout(() => undefined, 10_000);
};
