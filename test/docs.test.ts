import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { COMMANDS } from "../src/cli/commands/index.ts";
import { start, weakspot } from "./cli.ts";
import { missingLines } from "./quoted-output.ts";
import { serving } from "./runs.ts";
import { scratchFolder } from "./scratch.ts";

const PAGES = ["README.md", ...readdirSync("docs").map((name) => `docs/${name}`)].filter((path) =>
  path.endsWith(".md"),
);
const TUTORIAL = "docs/tutorial.md";
const MAKE_DATA = "examples/applications/make-data.mjs";
const FENCE = /^```(\w*)\n(.*?)^```/gms;

/** Commands that need a download, Redis, Python, a shell or a service other than OpenAI's are parsed, and not run. */
const NOT_RUN = /^worker$|(^|=)(local|queue|redis|gym|exec|ollama|anthropic|google|openrouter):|[$*]/;

const SMALL = {
  probe: ["--embedder", "lexical", "--budget", "100"],
  stress: ["--embedder", "lexical", "--budget", "30", "--scenarios", "2"],
  rollout: ["--embedder", "lexical", "--episodes", "1", "--max-steps", "2"],
};

const read = (page) => readFileSync(page, "utf8").replaceAll("\r\n", "\n");
const prose = (page) => read(page).replace(FENCE, "");

/** The anchors that GitHub gives a page's headings. */
function anchors(page) {
  return [...prose(page).matchAll(/^#+ (.+)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );
}

function brokenLinks(page) {
  const links = [...prose(page).matchAll(/\]\(([^)\s]+)\)/g)].map(([, link]) => link);
  return links.filter((link) => {
    if (/^https?:/.test(link)) return false;
    const [path, anchor] = link.split("#");
    const file = path ? join(dirname(page), path) : page;
    return !existsSync(file) || (anchor !== undefined && !anchors(file).includes(anchor));
  });
}

const linesOf = (block) => block.replaceAll("\\\n", " ").split("\n").filter(Boolean);

/** A comment such as `# exits 1` gives the exit code. */
function parse(line) {
  const words = line.replace(/\s[#|>].*/, "").match(/"[^"]*"|'[^']*'|\S+/g);
  const [program, ...args] = words.map((word) => word.replace(/^(["'])(.*)\1$/, "$2"));
  return { line, program, args, code: Number(/# exits (\d)/.exec(line)?.[1] ?? 0) };
}

/** A page's `weakspot` commands, in order. */
function commands(page) {
  return [...read(page).matchAll(FENCE)]
    .filter(([, language]) => language === "sh")
    .flatMap(([, , block]) => linesOf(block))
    .filter((line) => /^\s*weakspot /.test(line))
    .map(parse);
}

/** A scratch folder with what the docs' commands use of a fresh clone. */
function clone() {
  const cwd = scratchFolder();
  for (const folder of ["examples", "docs"]) cpSync(folder, join(cwd, folder), { recursive: true });
  symlinkSync(resolve("node_modules"), join(cwd, "node_modules"), "junction");
  return cwd;
}

function unknownWords([name, ...args]) {
  const command = COMMANDS.find(({ usage }) => usage.split(" ")[0] === name);
  if (!command) return [name];
  const flags = ["--help", ...command.flags.map(({ usage }) => usage.split(" ")[0])];
  return args.filter((arg) => arg.startsWith("--") && !flags.includes(arg.split("=")[0]));
}

/** Leaves out the commands that cannot run here, and those that read what they would have written. */
function runnable(page) {
  // Every run of the study is on a real model, and the tutorial has a test of its own.
  if (page === "docs/study.md" || page === TUTORIAL) return [];
  const unwritten = [];
  return commands(page).filter(({ args }) => {
    const blocked = args.some((arg) => NOT_RUN.test(arg) || unwritten.some((out) => arg.startsWith(out)));
    if (blocked && args.includes("--out")) unwritten.push(args[args.indexOf("--out") + 1]);
    return !blocked;
  });
}

/** `view` runs until it is stopped, so it is asked for its page, on any free port. */
async function viewStatus(args, options) {
  const anyPort = args.filter((arg, at) => arg !== "--port" && args[at - 1] !== "--port");
  const { child, output, ended } = start(anyPort, options);
  onTestFinished(() => void child.kill());
  const address = () => /http:\/\/127\.0\.0\.1:\d+/.exec(output.stdout + output.stderr)?.[0];
  await expect.poll(() => address() ?? output.stderr, { timeout: 60_000 }).toMatch(/^http:/);
  const { status } = await fetch(address());
  child.kill();
  await ended;
  return status;
}

test.each(PAGES)("%s links to files and headings that exist", (page) => {
  expect(brokenLinks(page)).toEqual([]);
});

test.each(PAGES)("%s names real commands, flags and npm scripts", (page) => {
  expect(commands(page).flatMap(({ args }) => unknownWords(args))).toEqual([]);
  const { scripts } = JSON.parse(read("package.json"));
  const named = [...read(page).matchAll(/npm run ([\w:-]+)/g)].map(([, name]) => name);
  expect(named.filter((name) => !(name in scripts))).toEqual([]);
});

test("the page of commands lists every command", () => {
  const names = COMMANDS.map(({ usage }) => usage.split(" ")[0]);
  expect(names.filter((name) => !read("docs/commands.md").includes(`| \`${name}`))).toEqual([]);
});

test.each(COMMANDS)("the help of $usage ends with an example that uses real flags", async ({ usage, example }) => {
  const [name] = usage.split(" ");
  const { program, args } = parse(example);
  expect([program, args[0]]).toEqual(["weakspot", name]);
  expect(unknownWords(args)).toEqual([]);
  expect((await weakspot([name, "--help"])).stdout).toContain(`Example:\n  ${example}\n`);
});

test("the tutorial runs as written, and prints what it quotes", async () => {
  let cwd = clone();
  let printed = "";
  const blocks = [...read(TUTORIAL).matchAll(FENCE)];
  expect(blocks.map(([, language]) => language)).toEqual(expect.arrayContaining(["sh", "text"]));

  for (const [, language, block] of blocks) {
    if (language === "text") expect(missingLines(block, printed), printed).toEqual([]);
    if (language !== "sh") continue;
    for (const { line, program, args, code } of linesOf(block).map(parse)) {
      if (program === "cd") cwd = join(cwd, args[0]);
      else if (program === "node") execFileSync(process.execPath, args, { cwd });
      else {
        expect(program).toBe("weakspot");
        const ended = await weakspot(args, { cwd, env: { HF_HUB_OFFLINE: "1" } });
        expect(ended.code, `${line}\n${ended.stderr}`).toBe(code);
        printed = ended.stdout;
      }
    }
  }
}, 180_000);

test.each(PAGES.filter((page) => runnable(page).length > 0))(
  "the commands of %s run, in order",
  async (page) => {
    const server = await serving(() => "Answer: B\nAction: stop");
    const cwd = clone();
    const options = { cwd, env: { OPENAI_BASE_URL: server.url, OPENAI_API_KEY: "test-key", HF_HUB_OFFLINE: "1" } };
    if (read(page).includes(`node ${MAKE_DATA}`)) execFileSync(process.execPath, [MAKE_DATA], { cwd });
    const listed = runnable(page);

    if (listed.some(({ args }) => args.includes("RUN"))) {
      const probe = ["probe", "--target", "planted", "--families", "multiply", "add", ...SMALL.probe, "--out", "RUN"];
      expect(await weakspot(probe, options)).toMatchObject({ code: 0 });
      cpSync(join(cwd, "RUN"), join(cwd, "OTHER"), { recursive: true });
    }

    for (const { line, args, code } of listed) {
      const filled = args.map((arg) =>
        arg === "MODEL" ? "planted" : arg.replace(/^(compat:.+)@http.+/, `$1@${server.url}`),
      );
      if (args[0] === "view") {
        expect(await viewStatus(filled, options), line).toBe(200);
      } else {
        const ended = await weakspot([...filled, ...(SMALL[args[0]] ?? [])], options);
        expect(ended.code, `${line}\n${ended.stderr}`).toBe(code);
      }
    }
  },
  180_000,
);
