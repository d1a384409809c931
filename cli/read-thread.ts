// The second thread of analysis/read/second-thread.ts.
import { parentPort, workerData } from 'node:worker_threads';
import { evidenceKeeper } from '../analysis/read/evidence.js';
import { readPart } from '../analysis/read/read-results.js';
import type { Share } from '../analysis/read/second-thread.js';
import { readersFor } from '../kaggle/run-file.js';
import { SUITES } from '../suites/list.js';

const { path, range, rescore }: Share = workerData;
parentPort?.postMessage(await readPart(path, path, { ...readersFor(SUITES), rescore }, evidenceKeeper(), range));
