/** Loads and runs the module. `web/engine/src/host.rs` is the other side of it. */

/** From `build.mjs`. */
declare const MODULE_VERSION: string;
declare const MODULE_BYTES: number;

/** It changes with the module, and is in its address, so that no cache pairs old with new. */
export const VERSION: string = MODULE_VERSION;

/** JavaScript Promise Integration, by which a running module can wait for a promise. */
const { Suspending, promising } = WebAssembly as {
  Suspending?: new (wait: () => Promise<boolean>) => WebAssembly.ImportValue;
  promising?: (entry: () => void) => () => Promise<void>;
};

/** Whether a search in a worker can hear of new messages. */
export const canListen = Suspending !== undefined;

/** Downloads and compiles the module, and tells what share of it has come. */
export async function compile(onProgress?: (share: number) => void): Promise<WebAssembly.Module> {
  const response = await fetch(`outflank.wasm?${VERSION}`);
  if (!response.ok || !response.body) {
    throw new Error(`outflank.wasm: the server answered ${response.status}`);
  }
  let bytes = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      bytes += chunk.length;
      onProgress?.(bytes / MODULE_BYTES);
      output.enqueue(chunk);
    },
  });
  // Not every host knows the type, and streaming insists on it.
  const headers = { "Content-Type": "application/wasm" };
  return WebAssembly.compileStreaming(
    new Response(response.body.pipeThrough(counter), { headers }),
  );
}

export interface Host {
  post(text: string): void;
  /** Whether a message waits. A host that has this is given time to take its messages. */
  hasMessage?(): boolean;
}

type Entry = "speak_uci" | "answer";
type Exports = Record<Entry, () => void> & { memory: WebAssembly.Memory };

export class Instance {
  #exports!: Exports;
  #input: Iterator<number> = [].values();
  #panic = "";

  static async of(module: WebAssembly.Module, host: Host): Promise<Instance> {
    const instance = new Instance();
    const { exports } = await WebAssembly.instantiate(module, { host: instance.#imports(host) });
    instance.#exports = exports as unknown as Exports;
    return instance;
  }

  /** Sets what the module reads next. */
  supply(bytes: Uint8Array): void {
    this.#input = bytes.values();
  }

  /** Runs an entry that does not search. */
  runAtOnce(entry: Entry): void {
    this.#exports[entry]();
  }

  async run(entry: Entry): Promise<void> {
    const work = this.#exports[entry];
    try {
      await (promising ? promising(work) : work)();
    } catch (trap) {
      throw this.#panic ? new Error(this.#panic) : trap;
    }
  }

  #imports(host: Host): WebAssembly.ModuleImports {
    const decoder = new TextDecoder();
    // Addresses come as signed numbers.
    const text = (address: number, length: number): string =>
      decoder.decode(new Uint8Array(this.#exports.memory.buffer, address >>> 0, length));
    const { hasMessage } = host;
    return {
      now: (): number => performance.now(),
      next_byte: (): number => this.#input.next().value ?? -1,
      post: (address: number, length: number): void => host.post(text(address, length)),
      fail: (address: number, length: number): void => {
        this.#panic = text(address, length);
      },
      listen:
        Suspending && hasMessage
          ? new Suspending(() => nextTask().then(hasMessage))
          : (): boolean => false,
    };
  }
}

const channel = new MessageChannel();

/** Lets the tasks that wait run first. A timer would do, but is held back by 4 ms or more. */
function nextTask(): Promise<unknown> {
  return new Promise((resolve) => {
    channel.port1.onmessage = resolve;
    channel.port2.postMessage(null);
  });
}
