import type { loadPyodide, PyodideInterface } from "pyodide";

/** What the host may call in a context. Only primitives and the frozen, prototype-less compiled module go in. */
export interface Guest {
  /** Makes room for a file, for the host to fill. */
  allocate(name: "stdlib" | "snapshot", size: number): Uint8Array;
  makeSnapshot(harness: string): Promise<Uint8Array>;
  restore(job: string, outputBytes: number): Promise<void>;
  /** Runs the code (0) or a test (from 1). Returns "" or "status:error". */
  step(index: number): string;
  output(): string;
}

/**
 * Runs inside a bare context, from its source text, so it can use nothing from outside its own body. It supplies the
 * few globals that Pyodide needs, none of which leads anywhere.
 */
export function installGuest(compiled: object): Guest {
  // biome-ignore lint/suspicious/noExplicitAny: the context's globals are not Node's.
  const scope = globalThis as any;
  const files: Record<string, Uint8Array> = {};
  const printed: number[] = [];
  let overflowed = false;
  let steps: (() => string)[] = [];

  const decode = (bytes: Iterable<number> = []): string => {
    let binary = "";
    for (const byte of bytes) binary += String.fromCharCode(byte);
    return binary.replace(
      /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\x80-\xff][\x80-\xbf]{0,3}/g,
      (sequence) => {
        try {
          return decodeURIComponent(escape(sequence));
        } catch {
          return "\ufffd";
        }
      },
    );
  };
  const started = Date.now();
  Object.assign(scope, {
    // `window` makes Emscripten take randomness from `crypto`; `read` and `load` make Pyodide use `readbuffer`.
    window: {},
    read: () => "",
    load: () => {},
    readbuffer: (path: string) => (path.endsWith(".zip") ? files.stdlib!.buffer : new ArrayBuffer(0)),
    setTimeout: () => 0,
    clearTimeout: () => {},
    performance: { now: () => Date.now() - started },
    crypto: {
      getRandomValues: (view: Uint8Array) =>
        Object.assign(
          view,
          view.map(() => Math.random() * 256),
        ),
    },
    TextDecoder: class {
      decode = decode;
    },
    TextEncoder: class {
      encode = (text: string) => Uint8Array.from(unescape(encodeURIComponent(text)), (byte) => byte.charCodeAt(0));
      encodeInto(text: string, target: Uint8Array) {
        const bytes = this.encode(text);
        target.set(bytes);
        return { written: bytes.length };
      }
    },
  });
  const wasm = scope.WebAssembly;
  // Node implements these two itself, and their errors would be host objects.
  delete wasm.compileStreaming;
  delete wasm.instantiateStreaming;
  // Emscripten reads a section of the module. It gets a stand-in, so that the shared one stays in this closure.
  const standIn = Object.create(wasm.Module.prototype);
  const { customSections } = wasm.Module;
  wasm.Module.customSections = (module: object, name: string) =>
    customSections(module === standIn ? compiled : module, name);
  wasm.compile = async (bytes: Uint8Array) => new wasm.Module(bytes);
  wasm.instantiate = async (source: object, imports: object) =>
    source instanceof wasm.Module
      ? new wasm.Instance(source)
      : { instance: new wasm.Instance(compiled, imports), module: standIn };

  const start = (options: object): Promise<PyodideInterface> =>
    (scope.loadPyodide as typeof loadPyodide)({
      indexURL: "/",
      lockFileContents: scope.lockFile,
      jsglobals: {},
      env: { PYTHONHASHSEED: "0", HOME: "/home/python" },
      ...options,
    });

  return {
    allocate(name, size) {
      files[name] = new Uint8Array(size);
      return files[name];
    },
    async makeSnapshot(harness) {
      const python = await start({ _makeSnapshot: true });
      python.runPython(harness);
      return python.makeMemorySnapshot();
    },
    async restore(job, outputBytes) {
      const python = await start({ _loadSnapshot: files.snapshot });
      const write = (bytes: Uint8Array): number => {
        for (const byte of bytes.subarray(0, outputBytes - printed.length + 1)) printed.push(byte);
        if (printed.length <= outputBytes) return bytes.length;
        printed.length = outputBytes;
        overflowed = true;
        throw new Error("too much output");
      };
      python.setStdin({ stdin: () => null });
      python.setStdout({ write });
      python.setStderr({ write });
      steps = python.globals
        .get("prepare")(...JSON.parse(job))
        .toJs();
    },
    step(index) {
      let report: string;
      try {
        report = steps[index]!();
      } catch (error) {
        if (error instanceof RangeError) report = "unsupported:The code nests calls deeper than the sandbox can.";
        else report = "error:The code exited early, or crashed Python.";
      }
      return overflowed ? "output-limit:The code printed too much." : report;
    },
    output: () => decode(printed),
  };
}
