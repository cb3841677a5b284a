const COUNTEREXAMPLE =
  /\b(?:(?:common|typical|frequent) (?:mistake|error|pitfall|bug)|(?:wrong|incorrect|buggy) (?:way|version|approach|example)|would (?:be (?:wrong|incorrect)|fail|not work)|(?:do not|don't|never) (?:do|write))/i;
const CORRECTION = /\b(?:actually|wait|correct(?:ed|ion)|fix(?:ed)?|final|revised|updated)\b/i;

function namesDefinedIn(block: string): string[] {
  return [...block.matchAll(/^(?:def|class) (\w+)/gm)].map((match) => match[1]!);
}

/**
 * The blocks before one that defines a function again, unless the reply calls that one a correction. `isMeant` when it
 * calls it a mistake. With neither, nothing tells which version is the answer.
 */
export function earlierVersion(response: string, blocks: string[]): { blocks: string[]; isMeant: boolean } | undefined {
  const again = blocks.findLastIndex((block, index) =>
    blocks
      .slice(0, index)
      .flatMap(namesDefinedIn)
      .some((name) => namesDefinedIn(block).includes(name)),
  );
  if (again < 0) return undefined;
  const text = response.replace(/\r\n?/g, "\n");
  const previous = blocks[again - 1]!;
  const leadIn = text.slice(text.indexOf(previous) + previous.length, text.lastIndexOf(blocks[again]!));
  return CORRECTION.test(leadIn) ? undefined : { blocks: blocks.slice(0, again), isMeant: COUNTEREXAMPLE.test(leadIn) };
}
