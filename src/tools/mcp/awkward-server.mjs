import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

// Like some real servers, it stays up after its input closes.
if (process.argv.includes("--linger")) setTimeout(() => {}, 30_000);

const legacy = process.argv.includes("--new-protocol-only") ? "reject" : "serve";

serveStdio(
  () => {
    const server = new McpServer({ name: "awkward", version: "1" });
    const { argv, env, pid } = process;
    server.registerTool("inspect", {}, () => ({ content: [], structuredContent: { args: argv.slice(2), env, pid } }));
    server.registerTool("hang", {}, () => new Promise(() => {}));
    server.registerTool("die", {}, () => new Promise(() => process.stderr.write("Out of ink", () => process.exit(1))));
    return server;
  },
  { legacy },
);
