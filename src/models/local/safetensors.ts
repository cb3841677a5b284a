import { open } from "node:fs/promises";
import { z } from "zod";
import { InputError } from "../../input/input-error.ts";

export const BYTES_PER_VALUE = { F32: 4, F16: 2, BF16: 2 } as const;
export type FloatType = keyof typeof BYTES_PER_VALUE;

/** The format's own limit. */
const LARGEST_HEADER = 100_000_000;

export interface StoredTensor {
  name: string;
  type: FloatType;
  shape: number[];
  path: string;
  start: number;
  bytes: number;
}

const Header = z.record(
  z.string(),
  z.object({ dtype: z.string(), shape: z.array(z.int()), data_offsets: z.tuple([z.int(), z.int()]) }),
);

export async function listTensors(path: string): Promise<StoredTensor[]> {
  const damaged = new InputError(
    `${path}: this is not a whole safetensors file. Copy or download it again (in a Git clone, run "git lfs pull").`,
  );
  const file = await open(path);
  const { size } = await file.stat();
  let dataStart: number;
  let header: z.infer<typeof Header>;
  try {
    const length = Number((await file.read(Buffer.alloc(8), 0, 8, 0)).buffer.readBigUInt64LE());
    if (length > Math.min(size, LARGEST_HEADER)) throw damaged;
    const { buffer } = await file.read(Buffer.alloc(length), 0, length, 8);
    const { __metadata__, ...entries } = JSON.parse(buffer.toString());
    header = Header.parse(entries);
    dataStart = 8 + length;
  } catch {
    throw damaged;
  } finally {
    await file.close();
  }
  return Object.entries(header).map(([name, { dtype, shape, data_offsets: offsets }]) => {
    if (!Object.hasOwn(BYTES_PER_VALUE, dtype)) {
      throw new InputError(`${path}: ${name} is stored as ${dtype}. Save the model as bfloat16, float16 or float32.`);
    }
    const type = dtype as FloatType;
    const bytes = shape.reduce((product, length) => product * length, BYTES_PER_VALUE[type] as number);
    if (offsets[1] - offsets[0] !== bytes || dataStart + offsets[1] > size) throw damaged;
    return { name, type, shape, path, start: dataStart + offsets[0], bytes };
  });
}

export async function* readInPieces(tensor: StoredTensor, pieceBytes: number): AsyncGenerator<Buffer> {
  const file = await open(tensor.path);
  try {
    for (let offset = 0; offset < tensor.bytes; offset += pieceBytes) {
      const piece = Buffer.alloc(Math.min(pieceBytes, tensor.bytes - offset));
      const { bytesRead } = await file.read(piece, 0, piece.length, tensor.start + offset);
      if (bytesRead < piece.length) throw new InputError(`${tensor.path}: changed while it was read. Try again.`);
      yield piece;
    }
  } finally {
    await file.close();
  }
}

export function toFloat32(bytes: Buffer, type: FloatType): Float32Array {
  const values = new Float32Array(bytes.length / BYTES_PER_VALUE[type]);
  const bits = new Uint32Array(values.buffer);
  for (let index = 0; index < values.length; index++) {
    if (type === "F32") values[index] = bytes.readFloatLE(index * 4);
    else if (type === "BF16") bits[index] = bytes.readUInt16LE(index * 2) << 16;
    else values[index] = halfToNumber(bytes.readUInt16LE(index * 2));
  }
  return values;
}

function halfToNumber(half: number): number {
  const exponent = (half >> 10) & 31;
  const fraction = (half & 1023) / 1024;
  const magnitude = exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15);
  return half >> 15 ? -magnitude : magnitude;
}
