import { InputError } from "../input/input-error.ts";
import { OptionError } from "../input/options.ts";
import type { Command } from "./command.ts";
import type { Flag } from "./flags.ts";

/** Runs a command on its flags and its configuration file. An error in a value from the file names its line. */
export async function invoke(
  command: Command,
  args: string[],
  { config, ...flagged }: Record<string, unknown>,
  allFlags: Flag[],
): Promise<number> {
  const entries = config
    ? (await import("./config.ts")).readConfig(String(config), command.flags, allFlags)
    : undefined;
  const configured = Object.fromEntries([...(entries ?? [])].map(([name, { value }]) => [name, value]));
  const { json, ...options } = { ...configured, ...flagged };
  try {
    return await command.run({ args, options, json: json === true });
  } catch (error) {
    if (!(error instanceof OptionError) || error.option in flagged) throw error;
    const entry = entries?.get(error.option);
    throw entry ? new InputError(`${entry.place}: ${error.message.slice("--".length)}`) : error;
  }
}
