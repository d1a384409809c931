import { runOf } from '../../core/run.js';
import { auditRows, loadChecks } from '../../suites/audit/audit.js';
import { SUITES } from '../../suites/list.js';

const CHECKS = await loadChecks(SUITES);

/** The audit of rows that were made with these options. */
export const auditOf = (rows, options = {}) => auditRows(rows, runOf(SUITES, options), CHECKS);
