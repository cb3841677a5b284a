// promptfoo renders an assertion as a template before it runs it. So these hold no text from a run, and read the case
// from the `expected` variable.

/** The body of a function of `output` and `context`. A reply without one clear answer never passes. */
export const RULE_ASSERTION = String.raw`const { kind, answers, choices = [] } = JSON.parse(context.vars.expected);
const whole = typeof output === "string" ? output : JSON.stringify(output);
const reply = whole.split("</think>").at(-1).replace(/\\(?:boxed|text)[{]([^{}]*)[}]/g, "$1").trim();
const label = [...reply.matchAll(/\banswer(?:[*_]*\s*[:：]|\s+is\b:?)(?:[*_]+\s)?/gi)].at(-1);
const plain = (text) =>
  text.normalize("NFKC").toLowerCase().replace(/−/g, "-").replace(/\s+/g, " ")
    .replace(/^[\s*_$"'\x60]+(?=[^\s*_$"'\x60])|(?<=[^\s*_$"'\x60.])[\s*_$"'\x60.]+$/g, "");
const stated = label ? reply.slice(label.index + label[0].length).trim() : reply;
const line = plain(label ? stated.split("\n")[0] : stated.split("\n").at(-1));
const wanted = answers.map(plain);
const result = (pass) => ({ pass, score: Number(pass), reason: "Read " + JSON.stringify(line.slice(0, 200)) });
if (wanted.includes(plain(stated)) || wanted.includes(line)) return result(true);
// A sentence may end in its answer, as "The sum is 5" does, unless it hedges.
const hedges = /\b(?:not|never|no|or|nor|than|cannot|wrong|incorrect)\b|n['’]t\b/.test(line);
const ending = plain(line.split(/ (?:is|equals):? /).at(-1));
if (!hedges && kind !== "choice" && wanted.includes(ending)) return result(true);
const words = (text) => " " + (text.match(/-?[\p{L}\p{N}]+(?:[.:/]\d+)*[+#]*/gu) ?? [text]).join(" ") + " ";
const mentions = (text) => words(line).includes(words(text));

if (kind === "choice") {
  const [, letter, rest = ""] = /^(?:option )?\(?([a-z])(?:[*]*[).:]\s*(.*))?$/.exec(line) ?? [];
  const options = choices.map(plain);
  const mentioned = hedges || letter ? [] : options.filter((option) => option.length > 1 && mentions(option));
  const whole = letter ? plain(rest) : line;
  const named = options.indexOf(mentioned.length === 1 && !options.includes(whole) ? mentioned[0] : whole);
  const byText = named < 0 ? undefined : String.fromCharCode(97 + named);
  const namesAnother = !byText && /(?:^|\b(?:or|and) )\(?[a-z](?:[).]|$)|^or\b/.test(rest);
  const agrees = !letter || !byText || plain(choices[letter.charCodeAt(0) - 97] ?? "") === plain(rest);
  return result(agrees && !namesAnother && wanted.includes(letter ?? byText));
}
if (kind === "boolean") {
  const truths = (line.match(/\b(?:yes|no|true|false)\b/g) ?? []).map((word) => (/yes|true/.test(word) ? "yes" : "no"));
  return result(/^(?:yes|no|true|false)\b/.test(line) && truths.every((truth) => wanted.includes(truth)));
}
if (kind === "number") {
  const last = line.split("=").at(-1).replace(/[$€£]/g, "").replace(/(?<=\d),(?=\d{3}(?!\d))/g, "");
  const numbers = last.match(/-?(?:\d+\/\d+|\d*\.?\d+)/g) ?? [];
  if (numbers.length !== 1 || /\b(?:not|than|thousand|[mb]illion)\b|n't/.test(last)) return result(false);
  // Held as whole numbers, since a float cannot tell long products apart.
  const ratio = (text) => {
    const [top, bottom = "1"] = text.split("/");
    return [BigInt(top.replace(".", "")), BigInt(bottom) * 10n ** BigInt(top.split(".")[1]?.length ?? 0)];
  };
  const [top, bottom] = ratio(numbers[0]);
  const equals = ([a, b]) => top * b === a * bottom || (last.includes("%") && top * b === a * bottom * 100n);
  return result(bottom > 0n && wanted.filter((each) => /^-?\d+(?:[./]\d+)?$/.test(each)).map(ratio).some(equals));
}
return result(kind === "text" && !hedges && wanted.some(mentions));
`;

export const RUBRIC_ASSERTION =
  'The reply gives one final answer, and it means the same as one of the "answers" in this JSON: {{ expected }}';

export const RUN_CODE_VARIABLE = "WEAKSPOT_RUN_CODE";

/** promptfoo has no sandbox, so a model's code runs only once the user has said so. */
export const CODE_ASSERTION = String.raw`import json, os, re, subprocess, sys, tempfile
if os.environ.get("${RUN_CODE_VARIABLE}") != "1":
    raise RuntimeError("Not graded: this runs the model's code with no sandbox. Set ${RUN_CODE_VARIABLE}=1 in a container.")
blocks = re.findall(r"\x60{3}(?:py\w*)?[ \t]*\r?\n(.*?)\x60{3}", output, re.S | re.I) or [output]
tests = json.loads(context["vars"]["expected"])["tests"]
# Code that exits before the tests must not pass.
finished = os.urandom(8).hex()
program = "\n".join([*blocks, *tests, "print(%r)" % finished])
with tempfile.TemporaryDirectory() as folder:
    ran = subprocess.run([sys.executable, "-I", "-"], input=program.encode(), capture_output=True, cwd=folder, timeout=60)
passed = finished.encode() in ran.stdout
return dict([("pass", passed)], score=int(passed), reason=ran.stderr.decode(errors="replace")[-500:] or "The code ran.")
`;
