import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { z } from "zod";
import { InputError, messageOf } from "../../input/input-error.ts";
import { readText } from "../../input/text-file.ts";
import { type HubOptions, openHubRepository } from "./hub.ts";

/** A model's files, on disk or on the Hub. */
export interface ModelFiles {
  /** What the user called the model. */
  name: string;
  /** Relative paths, with forward slashes. */
  names: string[];
  /** The weights file, when the user named one. */
  chosen?: string;
  /** Where a file is on disk, after downloading it if need be. */
  path(file: string): Promise<string>;
}

const HUB_NAME = /^(\w[\w.-]*\/\w[\w.-]*)(?:\/(.+))?$/;

/** `nameOrPath` is a folder, a weights file, `OWNER/NAME` or `OWNER/NAME/FILE`. What exists on disk wins. */
export async function locateModel(nameOrPath: string, options: HubOptions): Promise<ModelFiles> {
  if (existsSync(nameOrPath)) return filesOnDisk(nameOrPath);
  const [, repository, chosen] = HUB_NAME.exec(nameOrPath) ?? [];
  if (!repository || /\.(gguf|onnx|safetensors)$/.test(repository)) {
    throw new InputError(
      `local:${nameOrPath}: there is no such file or folder. Check the path, or name a model on the Hugging Face Hub as local:OWNER/NAME.`,
    );
  }
  const hub = await openHubRepository(repository, options);
  return { ...hub, name: nameOrPath, chosen };
}

function filesOnDisk(name: string): ModelFiles {
  const isFolder = statSync(name).isDirectory();
  const parent = resolve(isFolder ? name : dirname(name));
  // An ONNX export keeps its weights one level below its tokenizer.
  const isNested = !isFolder && basename(parent) === "onnx" && !existsSync(join(parent, "tokenizer.json"));
  const folder = isNested ? dirname(parent) : parent;
  const names = readdirSync(folder);
  for (const inner of ["onnx", "1_Pooling"].filter((each) => names.includes(each))) {
    names.push(...readdirSync(join(folder, inner)).map((file) => `${inner}/${file}`));
  }
  const chosen = isFolder ? undefined : `${isNested ? "onnx/" : ""}${basename(name)}`;
  return { name, names, chosen, path: async (file) => join(folder, file) };
}

export async function requiredPath(files: ModelFiles, file: string): Promise<string> {
  if (files.names.includes(file)) return files.path(file);
  throw new InputError(`${files.name}: has no ${file}. Check the name, or save the model and its tokenizer again.`);
}

export async function readJson<Shape>(files: ModelFiles, file: string, schema: z.ZodType<Shape>): Promise<Shape> {
  const path = await requiredPath(files, file);
  const text = readText(path);
  try {
    return schema.parse(JSON.parse(text));
  } catch (error) {
    const problem = error instanceof z.ZodError ? z.prettifyError(error).replace(/\s+/g, " ") : messageOf(error);
    throw new InputError(`${path}: could not be read (${problem}). Restore the file, or save the model again.`);
  }
}

/** For a file whose every field has a default. */
export async function readOptionalJson<Shape>(
  files: ModelFiles,
  file: string,
  schema: z.ZodType<Shape>,
): Promise<Shape> {
  return files.names.includes(file) ? readJson(files, file, schema) : schema.parse({});
}
