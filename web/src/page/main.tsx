import { render } from "preact";
import { loadLibrary } from "./library";

async function start(): Promise<void> {
  const bar = document.querySelector("progress");
  await loadLibrary((share) => bar?.setAttribute("value", String(share)));
  // The state asks the library as it is imported, so the library comes first.
  const { App, prepare } = await import("./view/app");
  await prepare();
  document.body.replaceChildren();
  render(<App />, document.body);
}

start().catch((cause: unknown) => {
  const advice =
    location.protocol === "file:"
      ? "Browsers run it only from a web server, such as python3 -m http.server."
      : cause instanceof WebAssembly.CompileError
        ? "It needs a browser with WebAssembly SIMD."
        : "Reload the page to try again.";
  document.querySelector("progress")?.remove();
  document
    .querySelector("#loading-news")
    ?.replaceChildren(`The engine could not be loaded (${String(cause)}). ${advice}`);
});
