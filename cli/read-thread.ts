// The second thread of report/input/second-thread.ts.
import { parentPort, workerData } from 'node:worker_threads';
import { readersFor } from '../kaggle/run-file.js';
import { evidenceKeeper } from '../report/input/evidence.js';
import { readPart } from '../report/input/read-results.js';
import type { Share } from '../report/input/second-thread.js';
import { SUITES } from '../suites/list.js';

const { path, range, rescore }: Share = workerData;
parentPort?.postMessage(await readPart(path, path, { ...readersFor(SUITES), rescore }, evidenceKeeper(), range));
