import { execFileSync } from "node:child_process";
import { realpathSync } from "node:fs";
import { relative } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { runFolder } from "../../../test/runs.ts";
import { scratchFolder } from "../../../test/scratch.ts";
import { RunStore } from "../../runs/run-store.ts";
import { storedAs } from "../../runs/supplied.ts";
import { askAgainCommand } from "./ask-again.ts";

/** Types the command into a shell in another folder, and gives the folder and the words that `weakspot` gets. */
function typed(target: unknown, id: string) {
  const [run, baseDirectory] = [runFolder(), realpathSync(scratchFolder())];
  const header = { kind: "check", createdAt: "", baseDirectory, settings: { target }, moduleHashes: {} };
  const store = RunStore.create(relative(process.cwd(), run), header, []);
  onTestFinished(() => store.close());
  const script = `weakspot() { printf '%s\\n' "$PWD" "$@"; }; ${askAgainCommand(store, id)}`;
  const [folder, ...words] = execFileSync("sh", ["-c", script], { cwd: scratchFolder(), encoding: "utf8" })
    .trimEnd()
    .split("\n");
  return { run, baseDirectory, folder, words };
}

test.each(["q1", "logs\\a.json", "it's $HOME *"])("the run and the case %s reach the command from any folder", (id) => {
  const { run, words } = typed("planted", id);
  expect(words).toEqual(["check", run, "--case", id, "--target", "planted"]);
});

test.each(["module:model.mjs", "exec:python app.py"])(
  "%s is asked from the folder that its run started in",
  (target) => {
    const { folder, baseDirectory, words } = typed(target, "q1");
    expect([folder, words.at(-1)]).toEqual([baseDirectory, target]);
  },
);

test("a target that a program supplied is left for the reader to name", () => {
  expect(
    typed(
      storedAs(() => ""),
      "q1",
    ).words.at(-1),
  ).toBe("MODEL");
});
