/** The way to the library: at once for the rules, and through workers for all that takes time. */

import type { Answer, Kind, News, Order, Quick, Reply, Request } from "../engine/requests";
import { canListen, compile, Instance } from "../engine/wasm";

/** How long a helper may stay at work that was called off, before a new one takes its place. */
const PATIENCE_MS = canListen ? 2000 : 100;

let module: WebAssembly.Module;
let rules: Instance;
let lastAnswer = "";

export async function loadLibrary(onProgress: (share: number) => void): Promise<void> {
  module = await compile(onProgress);
  rules = await Instance.of(module, {
    post(answer: string): void {
      lastAnswer = answer;
    },
  });
}

function asLine<K extends Kind>(kind: K, request: Request<K>): string {
  return `${JSON.stringify({ [kind]: request })}\n`;
}

export function ask<K extends Quick>(kind: K, request: Request<K>, file?: Uint8Array): News<K> {
  const line = new TextEncoder().encode(asLine(kind, request));
  const input = new Uint8Array(line.length + (file?.length ?? 0));
  input.set(line);
  input.set(file ?? [], line.length);
  rules.supply(input);
  rules.runAtOnce("answer");
  const answer: Answer<K> = JSON.parse(lastAnswer);
  if ("error" in answer) throw new Error(answer.error);
  return answer.news;
}

export interface Listener<K extends Kind> {
  news(news: News<K>): void;
  /** One of these two comes last, unless the work is called off. */
  done?(): void;
  failed(cause: string): void;
}

/** A worker that does one thing at a time. New work calls off the old. */
export class Helper {
  #worker?: Worker;
  #order?: Order;
  #listener?: Listener<Kind>;
  #watchdog?: number;

  /** Gives the function that calls the work off. */
  start<K extends Kind>(
    kind: K,
    request: Request<K>,
    listener: Listener<K>,
    file: Blob | string = "",
  ): () => void {
    this.#send(new Blob([asLine(kind, request), file]), listener);
    return (): void => {
      if (this.#listener === listener) this.#send();
    };
  }

  /** Ends the work and the worker, whose memory is then free. */
  dismiss(): void {
    this.#finish();
    this.#terminate();
  }

  #send(input?: Blob, listener?: Listener<Kind>): void {
    if (this.#listener) this.#watchdog ??= setTimeout(() => this.#restart(), PATIENCE_MS);
    this.#order = { id: (this.#order?.id ?? 0) + 1, module, input };
    this.#listener = listener;
    this.#post();
  }

  #post(): void {
    if (!this.#worker && !this.#order?.input) return;
    if (!this.#worker) {
      this.#worker = new Worker("helper.js");
      this.#worker.onmessage = ({ data }: MessageEvent<Reply<Kind>>): void => this.#hear(data);
      this.#worker.onerror = (): void => this.#crash("helper.js could not be loaded");
    }
    this.#worker.postMessage(this.#order);
  }

  #hear(reply: Reply<Kind>): void {
    if ("crash" in reply) {
      this.#crash(reply.crash);
    } else if (reply.id === this.#order?.id) {
      this.#disarm();
      if ("news" in reply) this.#listener?.news(reply.news);
      else if ("error" in reply) this.#finish()?.failed(reply.error);
      else this.#finish()?.done?.();
    } else if ("done" in reply) {
      this.#disarm();
    }
  }

  #finish(): Listener<Kind> | undefined {
    const listener = this.#listener;
    this.#listener = undefined;
    return listener;
  }

  #crash(cause: string): void {
    this.#terminate();
    this.#finish()?.failed(cause);
  }

  #restart(): void {
    this.#terminate();
    this.#post();
  }

  #terminate(): void {
    this.#disarm();
    this.#worker?.terminate();
    this.#worker = undefined;
  }

  #disarm(): void {
    clearTimeout(this.#watchdog);
    this.#watchdog = undefined;
  }
}

/** Analysis and play take turns at one engine. */
export const thinker = new Helper();
