const jobs = [];

/** Runs a job when the test file ends. */
export const atEnd = (job) => jobs.push(job);

export async function cleanUp() {
  for (const job of jobs.splice(0).reverse()) await job();
}
