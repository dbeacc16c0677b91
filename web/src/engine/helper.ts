/** The page's worker. It works on the latest order, and drops or cuts short those before it. */

import type { Order } from "./requests";
import { Instance } from "./wasm";

let instance: Instance | undefined;
let next: Order | undefined;
let current: Order | undefined;

self.onmessage = async ({ data }: MessageEvent<Order>): Promise<void> => {
  next = data;
  if (current) return;
  while (next) {
    [current, next] = [next, undefined];
    const { id } = current;
    await carryOut(current).then(
      () => postMessage({ id, done: true }),
      (cause: unknown) => postMessage({ id, crash: String(cause) }),
    );
  }
  current = undefined;
};

async function carryOut({ module, input }: Order): Promise<void> {
  if (!input) return;
  instance ??= await Instance.of(module, {
    post: (answer: string): void => postMessage({ id: current?.id, ...JSON.parse(answer) }),
    hasMessage: (): boolean => next !== undefined,
  });
  instance.supply(new Uint8Array(await input.arrayBuffer()));
  await instance.run("answer");
}
