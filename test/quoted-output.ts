/** The quoted lines that were not printed, whole and in that order. A line of "…" marks a gap. */
export function missingLines(quoted: string, printed: string): string[] {
  const lines = printed.split("\n").map((line) => line.trimEnd());
  let next = 0;
  return quoted.split("\n").filter((line) => {
    if (line === "" || line === "…") return false;
    const at = lines.indexOf(line, next);
    if (at >= 0) next = at + 1;
    return at < 0;
  });
}
