import type { FloatType } from "./safetensors.ts";

const VERSION = 3;
const ALIGNMENT = 32;
const TENSOR_TYPES = { F32: 0, F16: 1, BF16: 30 } as const;
const VALUE_TYPES = { uint32: 4, int32: 5, float32: 6, boolean: 7, string: 8, array: 9 } as const;

/** A bare number is a count. */
export type GgufValue = string | string[] | Int32Array | Float32Array | boolean | number | { float: number };

export interface GgufTensor {
  name: string;
  type: FloatType;
  /** Outermost first, as in PyTorch. */
  shape: number[];
  bytes: number;
  data(): AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
}

/** The bytes of a GGUF file. Each tensor's data is asked for only when its turn comes. */
export async function* ggufBytes(
  metadata: Record<string, GgufValue>,
  tensors: GgufTensor[],
): AsyncGenerator<Uint8Array> {
  const entries = Object.entries(metadata);
  const parts = [Buffer.from("GGUF"), uint32(VERSION), uint64(tensors.length), uint64(entries.length)];
  for (const [key, value] of entries) parts.push(text(key), Buffer.concat(typed(value)));
  let offset = 0;
  for (const { name, type, shape, bytes } of tensors) {
    parts.push(text(name), uint32(shape.length), ...shape.toReversed().map(uint64));
    parts.push(uint32(TENSOR_TYPES[type]), uint64(offset));
    offset += bytes + paddingAfter(bytes).length;
  }
  const header = Buffer.concat(parts);
  yield Buffer.concat([header, paddingAfter(header.length)]);
  for (const tensor of tensors) {
    yield* tensor.data();
    yield paddingAfter(tensor.bytes);
  }
}

function typed(value: GgufValue): Buffer[] {
  if (typeof value === "number") return [uint32(VALUE_TYPES.uint32), uint32(value)];
  if (typeof value === "string") return [uint32(VALUE_TYPES.string), text(value)];
  if (typeof value === "boolean") return [uint32(VALUE_TYPES.boolean), Buffer.of(Number(value))];
  if ("float" in value) return [uint32(VALUE_TYPES.float32), Buffer.from(Float32Array.of(value.float).buffer)];
  const listOf = (type: number): Buffer[] => [uint32(VALUE_TYPES.array), uint32(type), uint64(value.length)];
  if (Array.isArray(value)) return [...listOf(VALUE_TYPES.string), ...value.map(text)];
  return [...listOf(value instanceof Int32Array ? VALUE_TYPES.int32 : VALUE_TYPES.float32), Buffer.from(value.buffer)];
}

const paddingAfter = (bytes: number): Buffer => Buffer.alloc((ALIGNMENT - (bytes % ALIGNMENT)) % ALIGNMENT);
const uint32 = (value: number): Buffer => Buffer.from(Uint32Array.of(value).buffer);
const uint64 = (value: number): Buffer => Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
const text = (value: string): Buffer => Buffer.concat([uint64(Buffer.byteLength(value)), Buffer.from(value)]);
