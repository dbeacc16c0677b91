/** `new Worker("outflank.js")`: takes and posts UCI lines as strings. */

import { canListen, compile, Instance } from "./wasm";

const encoder = new TextEncoder();
const waiting: string[] = [];
let isBusy = false;
let hasQuit = false;

const loading: Promise<Instance> = compile().then(async (module) => {
  const instance: Instance = await Instance.of(module, {
    post: (line: string): void => postMessage(line),
    hasMessage(): boolean {
      const text = waiting.splice(0).join("\n");
      instance.supply(encoder.encode(text));
      return text !== "";
    },
  });
  if (!canListen) {
    postMessage("info string this browser lacks JSPI, so stop is not heard during a search");
  }
  return instance;
});
loading.catch(giveUp);

self.onmessage = ({ data }: MessageEvent<unknown>): void => {
  if (typeof data !== "string") {
    postMessage("info string error: expected a string");
    return;
  }
  // A page that sets a position has no use for the search of the last one.
  waiting.push(/^\s*position\b/i.test(data) ? `stop\n${data}` : data);
  hasQuit ||= /^\s*quit\s*$/im.test(data);
  if (!isBusy) loading.then(obey, () => {}).catch(giveUp);
  isBusy = true;
};

async function obey(instance: Instance): Promise<void> {
  for (let text = waiting.shift(); text !== undefined; text = waiting.shift()) {
    instance.supply(encoder.encode(text));
    await instance.run("speak_uci");
  }
  isBusy = false;
  if (hasQuit) close();
}

function giveUp(cause: unknown): void {
  postMessage(`info string error: ${String(cause).replaceAll("\n", " ")}`);
  reportError(cause);
}
