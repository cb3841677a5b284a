import type { Case } from "../cases/case.ts";
import { listedPrice } from "../models/open.ts";
import { type Prices, priceAt, ratesFor } from "../models/own-price.ts";
import { tokensIn } from "../models/recorded-calls.ts";
import { mean } from "../numeric/statistics.ts";
import type { Estimate } from "../report/estimate.ts";
import { sumCosts } from "../runs/call-ledger.ts";
import { isSupplied } from "../runs/supplied.ts";
import type { AskingSettings, GradingSettings, WritingOptions } from "../trials/settings.ts";
import { targetMessages } from "../trials/target-prompt.ts";

/** Assumed for a reply with no limit, and for the replies of helper models. */
const USUAL_REPLY_TOKENS = 300;
/** What our instructions add to a case, for a judge and for a generator with its tools. */
const INSTRUCTION_TOKENS = { judge: 250, generator: 900 };
/** A written or solved case takes a tool call and then the answer. */
const TURNS = 2;
/** Of a search's cases. Each failure is solved again and described. */
const FAILING_SHARE = 0.5;
/** Of replies that are not free text. */
const JUDGED_SHARE = 0.05;
const CASES_MEASURED = 1000;

/** The calls that one role is expected to make, and the tokens of each. */
export interface Demand {
  role: string;
  spec: string | undefined;
  calls: number;
  inputTokens: number;
  outputTokens?: number;
}

export async function priced(demands: readonly Demand[], prices?: Prices): Promise<Estimate> {
  const costByRole = [];
  for (const { role, spec, outputTokens: each = USUAL_REPLY_TOKENS, ...demand } of demands) {
    const calls = Math.ceil(demand.calls);
    if (spec === undefined || calls === 0) continue;
    const listed = isSupplied(spec) ? () => null : await listedPrice(spec);
    const rates = ratesFor({ spec, price: listed }, prices);
    const usd = (rates ? priceAt(rates) : listed)(demand.inputTokens, each);
    const tokens = { inputTokens: Math.round(calls * demand.inputTokens), outputTokens: calls * each };
    costByRole.push({ role, model: spec, calls, ...tokens, usd: usd === null ? null : calls * usd });
  }
  return { kind: "estimate", cost: sumCosts(costByRole), costByRole };
}

export function judgeDemand(
  { judge }: GradingSettings,
  cases: readonly Pick<Case, "kind">[],
  replies: number,
  tokens: number,
): Demand {
  const share = mean(cases.map(({ kind }) => (kind === "text" || kind === "rubric" ? 1 : JUDGED_SHARE)));
  return {
    role: "judge",
    spec: judge,
    calls: replies * share,
    inputTokens: tokens + USUAL_REPLY_TOKENS + INSTRUCTION_TOKENS.judge,
  };
}

/** Each case is embedded alone, and a failure again with its error. */
export function embedderDemand(spec: string | undefined, cases: number, tokens: number): Demand {
  const isPaid = spec && !/^(?:lexical$|local:)/.test(spec);
  return { role: "embedder", spec: isPaid ? spec : undefined, calls: cases, inputTokens: 2 * tokens, outputTokens: 0 };
}

/** For `asked` cases like `examples`, of which a generator model, if there is one, writes `written`. */
export function askingDemands(
  settings: AskingSettings & WritingOptions & { embedder?: string },
  examples: readonly Omit<Case, "id">[],
  asked: number,
  written = 0,
): Demand[] {
  const step = Math.ceil(examples.length / CASES_MEASURED);
  const measured = examples.filter((_, index) => index % step === 0);
  const inputTokens = mean(
    measured.map((each) => tokensIn({ messages: targetMessages(each, settings), tools: each.tools })),
  );
  const judging = judgeDemand(settings, measured, asked, inputTokens);
  const solving = settings.trustReferences ? 0 : TURNS * FAILING_SHARE * written;
  const generating = (TURNS + FAILING_SHARE) * written + (settings.judge ? 0 : solving);
  return [
    { role: "target", spec: settings.target, calls: asked, inputTokens, outputTokens: settings.maxTokens },
    {
      role: "generator",
      spec: settings.generator,
      calls: generating,
      inputTokens: 3 * inputTokens + INSTRUCTION_TOKENS.generator,
    },
    { ...judging, calls: judging.calls + solving },
    embedderDemand(settings.embedder, asked, inputTokens),
  ];
}
