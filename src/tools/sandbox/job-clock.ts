/** Time counts while the process has a core, so a busy machine causes no timeout. This ends a job that only waits. */
const LONGEST_WAIT_FACTOR = 10;
/** The clock is read many times a second, so a longer gap means that the process was paused or the machine slept. */
const LONGEST_GAP_MS = 250;

/** Takes the wall and CPU milliseconds since a job began, at each check, and returns the time that the job has used. */
export function jobClock(): (elapsedMs: number, cpuMs: number) => number {
  let lastMs = 0;
  let awakeMs = 0;
  return (elapsedMs, cpuMs) => {
    awakeMs += Math.min(elapsedMs - lastMs, LONGEST_GAP_MS);
    lastMs = elapsedMs;
    return Math.max(Math.min(elapsedMs, cpuMs), awakeMs / LONGEST_WAIT_FACTOR);
  };
}
