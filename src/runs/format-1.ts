// Reads what format 1 stored as format 2. It names no type of today's, since what it reads can never change.

// biome-ignore lint/suspicious/noExplicitAny: stored JSON of several shapes
type Stored = any;

/** Format 1 kept a case's origin among its columns, where a user's own column could pass for one. */
function upgradedCase(testCase: Stored, hasOrigins: Origins): Stored {
  const { evidence, rewording, ...columns } = testCase.metadata ?? {};
  const isMade = /^(?:search|confirm|shrink|mode)-/.test(testCase.id);
  if (hasOrigins.written && isMade && Array.isArray(evidence))
    return { ...testCase, metadata: columns, origin: { evidence } };
  if (hasOrigins.reworded && isMade && typeof rewording?.row === "string") {
    return { ...testCase, metadata: { ...columns, evidence }, origin: { rewording } };
  }
  const { family, params } = columns;
  const isTask = hasOrigins.tasks && typeof family === "string" && params instanceof Object;
  return isTask ? { ...testCase, origin: { task: { family, params } } } : testCase;
}

interface Origins {
  written: boolean;
  reworded: boolean;
  tasks: boolean;
}

function originsIn({ kind, settings }: Stored): Origins {
  const wasSearched = kind === "probe" || kind === "gate";
  return {
    written: kind === "grade" || (wasSearched && settings.generator !== undefined),
    reworded: kind === "probe",
    tasks: wasSearched && settings.seeds === undefined,
  };
}

function upgradedMode({ rule, ...stored }: Stored): Stored {
  // Its description was all that told of its errors.
  const mode = { ...stored, where: stored.title, isDescribed: true };
  if (rule.kind === "trait") return { ...mode, within: [], rule: [{ feature: "trait", oneOf: [rule.trait] }] };
  if (rule.kind === "neighbourhood") {
    return { ...mode, within: [], rule: [{ feature: "nearness", around: rule.around, max: rule.reach }] };
  }
  const family = { feature: "family", oneOf: [rule.family] };
  const conditions = rule.conditions.map(({ param, ...bounds }: Stored) => ({ feature: `param:${param}`, ...bounds }));
  return { ...mode, within: rule.isBroad ? [] : [family], rule: [family, ...conditions] };
}

/** Each test had two fixed arms of its own, which is a round of one wave. A row could serve two tests. */
function upgradedPlan({ tests, ...plan }: Stored, origins: Origins): Stored {
  const entries = new Map<string, Stored>();
  for (const { mode, fresh, controls } of tests) {
    for (const [arm, cases] of [
      ["fresh", fresh],
      ["control", controls],
    ]) {
      for (const each of cases) {
        const entry = entries.get(each.id) ?? {
          id: each.id,
          case: upgradedCase(each, origins),
          inside: [],
          countsIn: [],
          drawn: { mode, arm },
        };
        entry.countsIn.push(mode);
        if (arm === "fresh") entry.inside.push(mode);
        entries.set(each.id, entry);
      }
    }
  }
  const round = {
    tests: tests.map(({ mode, controlsFrom }: Stored) => ({ mode, controlsFrom })),
    waves: [[...entries.values()]],
    isOver: true,
  };
  return { ...plan, hints: {}, rounds: [round] };
}

export function upgradedHeader(header: Stored): Stored {
  const { kind, settings } = header;
  return kind === "gate" ? { ...header, settings: { ...settings, modes: settings.modes.map(upgradedMode) } } : header;
}

/** Upgrades an event, an input or a stored result of the run with this header. */
export function upgraderFor(header: Stored): (value: Stored) => Stored {
  const origins = originsIn(header);
  const withCase = (holder: Stored): Stored =>
    holder?.case?.question === undefined ? holder : { ...holder, case: upgradedCase(holder.case, origins) };
  return (value) => {
    if (Array.isArray(value)) return value.map(withCase);
    if (value?.type === "trial-end") return { ...value, trial: withCase(value.trial) };
    if (value?.type !== "modes" && value?.type !== "confirm-plan") return withCase(value);
    const found = { ...value, modes: value.modes.map(upgradedMode) };
    return value.type === "modes" ? found : upgradedPlan(found, origins);
  };
}
