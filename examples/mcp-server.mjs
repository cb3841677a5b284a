// An MCP server that lets the generator look up molar masses in place of guessing them.
// Use it with: --mcp "node examples/mcp-server.mjs"
import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";

// biome-ignore format: a table of standard atomic weights, in g/mol.
const WEIGHTS = {
  H: 1.008, He: 4.0026, Li: 6.94, B: 10.81, C: 12.011, N: 14.007, O: 15.999, F: 18.998, Na: 22.99, Mg: 24.305,
  Al: 26.982, Si: 28.085, P: 30.974, S: 32.06, Cl: 35.45, K: 39.098, Ca: 40.078, Cr: 51.996, Mn: 54.938, Fe: 55.845,
  Cu: 63.546, Zn: 65.38, Br: 79.904, Ag: 107.87, I: 126.9, Ba: 137.33, Au: 196.97, Pb: 207.2,
};

function molarMass(formula) {
  const groups = [0];
  for (const [, symbol, count] of formula.matchAll(/(\(|[A-Z][a-z]?|.)((?<!\()\d*|)/gs)) {
    if (symbol === "(") {
      groups.push(0);
      continue;
    }
    const mass = symbol === ")" ? groups.pop() : WEIGHTS[symbol];
    if (mass === undefined) throw new Error(`"${symbol}" is not one of ${Object.keys(WEIGHTS).join(", ")}.`);
    if (groups.length === 0) throw new Error("A bracket was never opened.");
    groups[groups.length - 1] += mass * Number(count || 1);
  }
  if (groups.length > 1) throw new Error("A bracket was never closed.");
  return groups[0];
}

serveStdio(() => {
  const server = new McpServer({ name: "chemistry", version: "1.0.0" });
  server.registerTool(
    "molar_mass",
    {
      description: "The molar mass of a chemical formula, such as Ca(OH)2.",
      inputSchema: z.object({ formula: z.string().min(1) }),
    },
    ({ formula }) => ({ content: [{ type: "text", text: `${molarMass(formula).toFixed(3)} g/mol` }] }),
  );
  return server;
});
