import { once } from "node:events";
import { type Command, EXIT } from "../command.ts";
import { flag, JSON_FLAG } from "../flags.ts";

export const viewCommand: Command = {
  usage: "view <runs...>",
  summary: "serve the report page of one or more runs, on this machine only",
  example: "weakspot view weakspot-runs/mine",
  flags: [flag("--port <n>", "number", "the port to listen on (default: any free one)"), JSON_FLAG],
  async run({ args, options, json }) {
    const { z } = await import("zod");
    const { option, parseOptions } = await import("../../input/options.ts");
    const { serveRuns } = await import("../../report/server/serve.ts");
    const isPort = (value: unknown): boolean => Number.isInteger(value) && Number(value) >= 0 && Number(value) <= 65535;
    const { port } = parseOptions(
      z.object({ port: option<number>("a whole number from 0 to 65535", isPort).optional() }),
      options,
    );
    const { url, close } = await serveRuns(args, port);
    process.stdout.write(json ? `${JSON.stringify({ url })}\n` : `The report is at ${url}\nPress Ctrl-C to stop.\n`);
    await once(process, "SIGINT");
    close();
    return EXIT.done;
  },
};
