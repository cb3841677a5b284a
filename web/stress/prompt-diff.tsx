import type { ComponentChildren, JSX } from "preact";

/** A comma between two readings, and not one inside a pair such as "(1, 2)". */
const BETWEEN_READINGS = /, (?![^(]*\))/;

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
function MarkedPrompt(props: { text: string; other: string; side: "perturbed" | "clean" }): JSX.Element {
  const [lines, others] = [linesOf(props.text), linesOf(props.other)];
  const Only = props.side === "perturbed" ? "del" : "ins";
  const entities = (all: Line[]): string[] => all.map(({ head }) => head).filter((head) => head.startsWith("- "));
  const movedEntities = moved(entities(lines), entities(others));

  function marked({ head, readings }: Line): ComponentChildren {
    // Examples may name the same entity, so the line that shares the most readings is its twin.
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
  return <pre class="prompt">{lines.flatMap((line, index) => [index > 0 && "\n", marked(line)])}</pre>;
}

export function PromptDiff(props: {
  perturbed: string;
  clean: string;
  footers?: [ComponentChildren, ComponentChildren];
}): JSX.Element {
  const { perturbed, clean, footers } = props;
  return (
    <div class="columns">
      <div class="stack tight">
        <h4>Perturbed, as sent</h4>
        <MarkedPrompt text={perturbed} other={clean} side="perturbed" />
        {footers?.[0]}
      </div>
      <div class="stack tight">
        <h4>Clean, in the same style</h4>
        <MarkedPrompt text={clean} other={perturbed} side="clean" />
        {footers?.[1]}
      </div>
    </div>
  );
}
