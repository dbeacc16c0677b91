// The plainest of hosts, and the browser that visits it.
import { execSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { basename, extname, join } from "node:path";

// It does not even know WebAssembly's type.
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};
const PLACE = "/some/folder/";

const find = (names) =>
  execSync(`${names.map((it) => `command -v ${it}`).join(" || ")} || true`)
    .toString()
    .trim();

export const firefoxOptions = {
  executablePath: process.env.FIREFOX ?? find(["firefox-esr", "firefox"]),
};
export const launchOptions = {
  executablePath: process.env.CHROMIUM ?? find(["chromium"]),
  args: ["--disable-gpu", "--disable-quic"],
};

/** Serves `folder` for as long as the process lives, and gives its address. */
export async function serve(folder) {
  const server = createServer(async (request, response) => {
    const path = request.url.split("?")[0].replace(/\/$/, "/index.html");
    const file = join(folder, basename(path));
    const body = path.startsWith(PLACE) && (await readFile(file).catch(() => null));
    const type = TYPES[extname(path)] ?? "application/octet-stream";
    response.writeHead(body ? 200 : 404, { "Content-Type": type }).end(body || "");
  });
  await new Promise((resolve) => server.unref().listen(0, "127.0.0.1", resolve));
  return `http://127.0.0.1:${server.address().port}${PLACE}`;
}
