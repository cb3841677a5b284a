import { RunStopped } from "./run-stopped.ts";

/** The stop that `error` calls for, when it means that the run's database cannot be written. */
export function diskTrouble(error: unknown): RunStopped | undefined {
  const { code, message } = (error ?? {}) as NodeJS.ErrnoException;
  if (!/^(?:SQLITE_(?:FULL|IOERR|CANTOPEN|READONLY)|ENOSPC|EDQUOT|EFBIG)/.test(String(code))) return undefined;
  return new RunStopped("disk", `The run could not be written (${message}). Free some space on its disk.`);
}
