import type { ComponentChildren, JSX } from "preact";
import type { Span } from "../../src/report/page/stress-texts.ts";

/** A comma between two readings, and not one inside a pair such as "(1, 2)". */
const BETWEEN_READINGS = /, (?![^(]*\))/;

interface Prompt {
  text: string;
  situation?: Span[];
}

interface Compared<Text> {
  own: Text;
  other: Text;
  side: "perturbed" | "clean";
}

interface Line {
  /** An entity's "- name", or all of any other line. */
  head: string;
  readings: string[];
}

function linesOf(text: string): Line[] {
  return text.split("\n").map((line) => {
    const [, head = line, readings] = /^(- .+?): (.+)$/.exec(line) ?? [];
    return { head, readings: readings?.split(BETWEEN_READINGS) ?? [] };
  });
}

/** The items that both lists have, and that stand at another place among those. */
function moved(own: string[], other: string[]): Set<string> {
  const shared = (items: string[]): string[] =>
    [...new Set(items)].filter((item) => own.includes(item) && other.includes(item));
  const theirs = shared(other);
  return new Set(shared(own).filter((item, index) => theirs[index] !== item));
}

/** Compares entity with entity and reading with reading. A diff by words would shred a shuffled prompt. */
function MarkedSituation(props: Compared<string>): JSX.Element {
  const [lines, others] = [linesOf(props.own), linesOf(props.other)];
  const Only = props.side === "perturbed" ? "del" : "ins";
  const entities = (all: Line[]): string[] => all.map(({ head }) => head).filter((head) => head.startsWith("- "));
  const movedEntities = moved(entities(lines), entities(others));

  function marked({ head, readings }: Line): ComponentChildren {
    // Entities may share a name, so the line that shares the most readings is its twin.
    const overlap = (line: Line): number => line.readings.filter((each) => readings.includes(each)).length;
    const [twin] = others.filter((line) => line.head === head).sort((a, b) => overlap(b) - overlap(a));
    const movedReadings = moved(readings, twin?.readings ?? []);
    const mark = (text: string, isShared: boolean, isMoved: boolean): ComponentChildren =>
      !isShared ? (
        <Only>{text}</Only>
      ) : isMoved && props.side === "perturbed" ? (
        <span class="moved">{text}</span>
      ) : (
        text
      );
    return [
      mark(head, twin !== undefined, movedEntities.has(head)),
      ...readings.flatMap((reading, index) => [
        index === 0 ? ": " : ", ",
        mark(reading, twin?.readings.includes(reading) ?? false, movedReadings.has(reading)),
      ]),
    ];
  }
  return <>{lines.flatMap((line, index) => [index > 0 && "\n", marked(line)])}</>;
}

/** Outside the situation only the examples can differ, so the mark goes between the shared start and end. */
function MarkedWording({ own, other, side }: Compared<string>): JSX.Element {
  const Only = side === "perturbed" ? "del" : "ins";
  const shortest = Math.min(own.length, other.length);
  let [start, end] = [0, 0];
  while (start < shortest && own[start] === other[start]) start++;
  while (start + end < shortest && own.at(-1 - end) === other.at(-1 - end)) end++;
  const only = own.slice(start, own.length - end);
  return (
    <>
      {own.slice(0, start)}
      {only && <Only>{only}</Only>}
      {own.slice(own.length - end)}
    </>
  );
}

/** Wording and situation by turns, with wording first and last. */
function partsOf({ text, situation = [] }: Prompt): string[] {
  return [0, ...situation.flat()].map((start, index, cuts) => text.slice(start, cuts[index + 1]));
}

function MarkedPrompt({ own, other, side }: Compared<Prompt>): JSX.Element {
  const others = partsOf(other);
  return (
    <pre class="prompt">
      {partsOf(own).map((part, index) => {
        const Marked = index % 2 === 0 ? MarkedWording : MarkedSituation;
        return <Marked key={index} own={part} other={others[index]!} side={side} />;
      })}
    </pre>
  );
}

export function PromptDiff(props: {
  perturbed: Prompt;
  clean: Prompt;
  footers?: [ComponentChildren, ComponentChildren];
}): JSX.Element {
  const { perturbed, clean, footers } = props;
  return (
    <div class="columns">
      <div class="stack tight">
        <h4>Perturbed, as sent</h4>
        <MarkedPrompt own={perturbed} other={clean} side="perturbed" />
        {footers?.[0]}
      </div>
      <div class="stack tight">
        <h4>Clean, in the same style</h4>
        <MarkedPrompt own={clean} other={perturbed} side="clean" />
        {footers?.[1]}
      </div>
    </div>
  );
}
