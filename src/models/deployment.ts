import { InputError } from "../input/input-error.ts";
import type { ModelSettings } from "./model.ts";
import { withoutSecrets } from "./redact.ts";

export const ROLES = ["target", "generator", "judge", "helper"] as const;
export type Role = (typeof ROLES)[number];

/** A role's settings as a run stores them. A header may name `${VARIABLES}`, and is `null` when its value was a secret. */
export interface Deployment extends Omit<ModelSettings, "headers"> {
  headers?: Record<string, string | null>;
}

export type Deployments = Partial<Record<Role, Deployment>>;

export interface Deployed {
  deployments?: Deployments;
}

const VARIABLE = /\$\{(\w+)\}/g;
const SECRET_NAME = /auth|key|token|secret|password|cookie|signature|credential|session/i;
/** What is left of a header that takes its secret from a variable. */
const ONLY_A_SCHEME = /^\s*(?:[a-z]{1,10}\s+)?$/i;

function isSecret(name: string, value: string): boolean {
  const written = value.replace(VARIABLE, "");
  return withoutSecrets(written) !== written || (SECRET_NAME.test(name) && !ONLY_A_SCHEME.test(written));
}

export function withoutSecretHeaders(deployments: Deployments = {}): Deployments | undefined {
  const stored = Object.entries(deployments).map(([role, { headers, ...others }]) => {
    const kept = Object.entries(headers ?? {}).map(([name, value]) => [
      name,
      value && isSecret(name, value) ? null : value,
    ]);
    return [role, { ...others, ...(headers && { headers: Object.fromEntries(kept) }) }];
  });
  return stored.length > 0 ? Object.fromEntries(stored) : undefined;
}

/** The settings to open a model with. `given` holds the headers of this command, secret ones too. */
export function settingsFor(
  role: string,
  { headers, ...others }: Deployment,
  given: Deployment["headers"] = {},
): ModelSettings {
  const values = Object.entries(headers ?? {}).map(([name, stored]) => {
    const written = stored ?? given[name];
    if (typeof written !== "string") {
      throw new InputError(
        `The ${role}'s header "${name}" is a secret, so the run did not store it. Give it again with --headers "${name}: VALUE".`,
      );
    }
    const value = written.replace(VARIABLE, (_, variable: string) => {
      const set = process.env[variable]?.trim();
      if (!set) throw new InputError(`The ${role}'s header "${name}" needs the variable ${variable}. Set it.`);
      return set;
    });
    if (/[^\t\x20-\x7e]/.test(value)) {
      throw new InputError(
        `The ${role}'s header "${name}" holds a line break or a character outside ASCII. Take it out.`,
      );
    }
    return [name, value];
  });
  return { ...others, ...(headers && { headers: Object.fromEntries(values) }) };
}

/** Refuses a setting that this kind of model would silently ignore. */
export function checkSettingsFit(
  role: string,
  spec: string,
  { reasoning, body, headers, keyEnv }: ModelSettings,
): void {
  const ofServices = headers ? "headers" : keyEnv ? "key-env" : undefined;
  const any = ofServices ?? (body ? "body" : reasoning === undefined ? undefined : "reasoning");
  if (any && spec.startsWith("queue:")) {
    throw new InputError(
      `The ${role} is served by workers, which decide its ${any}. Give --${any} to "weakspot worker" instead.`,
    );
  }
  const unused = spec === "planted" ? any : /^(?:local:|module:|exec:|\()/.test(spec) ? ofServices : undefined;
  if (unused)
    throw new InputError(`The ${role} is not a service, so its ${unused} would do nothing. Leave that setting out.`);
}

export function sentTemperature(temperature: ModelSettings["temperature"]): number | undefined {
  return temperature === "none" ? undefined : temperature;
}
