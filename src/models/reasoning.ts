import type { Model, Reply } from "./model.ts";

const TAG = /<(\/?)(?:think|thinking|thought)>/gi;

export function withReasoningApart(model: Model): Model {
  return { ...model, generate: async (request) => separateReasoning(await model.generate(request)) };
}

/** Moves `<think>` blocks out of the answer, to join any reasoning that the provider sent apart. */
export function separateReasoning(reply: Reply): Reply {
  const { reasoning: given, ...rest } = reply;
  const thoughts = [given ?? ""];
  let answer = "";
  let taken = 0;
  let opening: RegExpExecArray | undefined;
  for (const tag of reply.text.matchAll(TAG)) {
    if (tag[1] === "") {
      opening ??= tag;
      continue;
    }
    // With no opening tag, the chat template opened the block, and all that came before is reasoning.
    if (opening !== undefined) answer += reply.text.slice(taken, opening.index);
    thoughts.push(reply.text.slice(opening === undefined ? taken : opening.index + opening[0].length, tag.index));
    taken = tag.index + tag[0].length;
    opening = undefined;
  }

  let finish = reply.finish;
  // An unclosed tag in the middle of a line is a mention of the tag, unless the reply was cut off.
  if (opening !== undefined && (finish === "length" || startsLine(reply.text.slice(taken, opening.index)))) {
    answer += reply.text.slice(taken, opening.index);
    thoughts.push(reply.text.slice(opening.index + opening[0].length));
    taken = reply.text.length;
    if (finish === "stop") finish = "length";
  }

  const text = taken === 0 ? reply.text : (answer + reply.text.slice(taken)).trim();
  const reasoning = [...new Set(thoughts.map((thought) => thought.trim()))].filter(Boolean).join("\n\n");
  return { ...rest, text, finish, ...(reasoning !== "" && { reasoning }) };
}

function startsLine(before: string): boolean {
  return before.slice(before.lastIndexOf("\n") + 1).trim() === "";
}
