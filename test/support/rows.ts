/** Rows less the one piece of metadata that depends on which other rows are in the run. */
export const withoutPlans = (rows) =>
  rows.map((row) => {
    const { plan: _plan, ...metadata } = row.metadata;
    return { ...row, metadata };
  });
