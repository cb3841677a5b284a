import { type Dirent, readdirSync, readFileSync } from "node:fs";
import { InputError, messageOf } from "./input-error.ts";

const ADVICE: Record<string, string> = {
  ENOENT: "there is no such file. Check the path.",
  EISDIR: "this is a folder. Name a file inside it.",
  EACCES: "permission to read it was denied. Check who may read the file.",
};

export function readBytes(path: string): Buffer {
  try {
    return readFileSync(path);
  } catch (error) {
    throw unreadable(path, error);
  }
}

export function readFolder(path: string): Dirent[] {
  try {
    return readdirSync(path, { withFileTypes: true });
  } catch (error) {
    throw unreadable(path, error);
  }
}

function unreadable(path: string, error: unknown): InputError {
  return new InputError(`${path}: ${ADVICE[(error as NodeJS.ErrnoException).code ?? ""] ?? messageOf(error)}`);
}

export function readText(path: string): string {
  return decodeText(path, readBytes(path));
}

/** A UTF-8 file's text, without its byte order mark and with `\n` line ends. */
export function decodeText(path: string, bytes: Uint8Array): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes).replace(/\r\n?/g, "\n");
  } catch {
    throw new InputError(`${path}: this is not UTF-8 text. Save it as UTF-8 (in Excel, as "CSV UTF-8") and try again.`);
  }
}
