const LONGEST = 64;
/** A pass over fewer tokens than this costs nearly as much as a longer one. */
const SHORTEST = 12;

/**
 * The batches in which a prompt is evaluated. Rounding depends on a batch's size, so the cuts depend on the prompt
 * alone and only whole batches are reused: a reply is then the same whatever was asked before it. Cuts follow the end
 * of a turn, so that a shared system prompt is reused in full.
 */
export function promptChunks(tokens: number[], isEnd: (token: number) => boolean): number[][] {
  const chunks: number[][] = [];
  let start = 0;
  for (let end = 1; end <= tokens.length - SHORTEST; end++) {
    if (end - start === LONGEST || (end - start >= SHORTEST && isEnd(tokens[end - 1]!))) {
      chunks.push(tokens.slice(start, end));
      start = end;
    }
  }
  return [...chunks, tokens.slice(start)];
}

/** How many leading chunks need no evaluation. The last always does, since the reply is sampled from it. */
export function reusableChunks(evaluated: number[][], chunks: number[][]): number {
  return chunks.findIndex((chunk, index) => index === chunks.length - 1 || chunk.join() !== evaluated[index]?.join());
}
