import { auditRows, loadChecks } from '../../audit/audit.js';
import { runOf } from '../../core/run.js';
import { SUITES } from '../../suites/list.js';

const CHECKS = await loadChecks(SUITES);

/** The audit of rows that were made with these options. */
export const auditOf = (rows, options = {}) => auditRows(rows, runOf(SUITES, options), CHECKS);
