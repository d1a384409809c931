// What stopping early saves, and whether its verdicts hold.
// To tune a policy, give other seeds and leave out the held-out families: npm run bench:stopping -- 100 tuning limit
import { printLimitTable } from './limit-search.js';
import { printDropSearchTable, printRunningGateTable } from './running-gates.js';

const [tries = '300', seed = 'measure', tuned] = process.argv.slice(2);
const TABLES = { limit: printLimitTable, drop: printDropSearchTable, gate: printRunningGateTable };

for (const [name, print] of Object.entries(TABLES))
  if (tuned === undefined || tuned === name) await print(Number(tries), seed, tuned !== undefined);
