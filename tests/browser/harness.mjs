// Chromium, the two back ends, and a person's words for using the board.
// FIVEFOLD names the program and SITE the built site. With SHOTS, pictures are left in that folder.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, extname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

export const ROOT = resolve(dirname(fileURLToPath(import.meta.url)), "../..");
export const PROGRAM = resolve(process.env.FIVEFOLD ?? join(ROOT, "target/debug/fivefold"));
export const SITE = resolve(process.env.SITE ?? join(ROOT, "dist/site"));
export const PHONE = { viewport: { width: 375, height: 740 }, hasTouch: true, isMobile: true, deviceScaleFactor: 2 };
const { chromium } = createRequire(join(ROOT, ".ci/package.json"))("playwright-core");

export function launch() {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath });
}

export function scratch(t) {
  const folder = mkdtempSync(join(tmpdir(), "fivefold-"));
  t.after(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

export async function serve(t, args = ["--port", "0"]) {
  const child = spawn(PROGRAM, ["serve", "--no-open", ...args], {
    stdio: ["ignore", "pipe", "ignore"],
    timeout: 900000,
  });
  const [line] = await once(createInterface(child.stdout), "line");
  const stop = () => child.kill() && once(child, "exit");
  t.after(stop);
  return { address: line.split(" ").at(-1), stop };
}

/** A plain file host, with the site under a path and no type for WebAssembly. */
export async function host(t) {
  const types = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };
  const server = createServer(async (request, response) => {
    const name = request.url.replace("/some/path/", "") || "index.html";
    const body = await readFile(join(SITE, name)).catch(() => null);
    response
      .writeHead(body ? 200 : 404, { "content-type": types[extname(name)] ?? "application/octet-stream" })
      .end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => server.close().closeAllConnections();
  t.after(stop);
  return { address: `http://127.0.0.1:${server.address().port}/some/path/`, stop };
}

export const BACK_ENDS = { served: serve, static: host };

/** The test fails if the page throws, breaks its content policy, or asks another host for anything. */
export async function visit(t, browser, address, options = {}) {
  const permissions = ["clipboard-read", "clipboard-write"];
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, permissions, ...options });
  const [page, faults] = [await context.newPage(), []];
  page.setDefaultTimeout(Number(process.env.PATIENCE ?? 60000));
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("console", (message) => message.text().includes("Content Security") && faults.push(message.text()));
  page.on(
    "request",
    (request) => /^(blob:|data:|file:|http:\/\/127\.0\.0\.1:)/.test(request.url()) || faults.push(request.url()),
  );
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(address);
  return new Person(page);
}

export class Person {
  constructor(page) {
    this.page = page;
  }

  cell(name) {
    return this.page.locator(`[data-cell="${name}"]`);
  }

  async click(...cells) {
    for (const cell of cells) await this.cell(cell).click();
  }

  press(name) {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  tab(name) {
    return this.page.getByRole("tab", { name }).click();
  }

  sees(selector, text) {
    return this.page.locator(selector).filter({ hasText: text }).first().waitFor();
  }

  /** What a screen reader says of a cell. */
  hears(cell, words) {
    return this.page.locator(`[data-cell="${cell}"][aria-label*="${words}"]`).waitFor();
  }

  stones(count) {
    return this.page.waitForFunction((count) => document.querySelectorAll("#board .stone").length === count, count);
  }

  async newGame(choices) {
    await this.press("New game");
    for (const [name, value] of Object.entries(choices)) {
      const field = this.page.locator(`#new-form [name=${name}]`);
      await (typeof value === "number" ? field.fill(String(value)) : field.selectOption(value));
    }
    await this.press("Start");
    await this.page.locator("#new-dialog").waitFor({ state: "hidden" });
    await this.settles();
  }

  /** Until every request is answered and the game is kept. */
  settles() {
    return this.page.evaluate(async () => {
      const { session } = await import("./app/main.js");
      await session.queue;
      await (await import("./app/storage.js")).allKept();
    });
  }

  async paste(text) {
    await this.press("Open");
    await this.page.locator("#pasted").fill(text);
    await this.press("Open these moves");
    await this.page.locator("#open-dialog").waitFor({ state: "hidden" });
  }

  async open(file) {
    await this.press("Open");
    await this.page.locator("#file").setInputFiles(file);
    await this.page.locator("#open-dialog").waitFor({ state: "hidden" });
  }

  async download(button, format = "sgf") {
    await this.press("Save");
    await this.page.locator("#format").selectOption(format);
    const [file] = await Promise.all([this.page.waitForEvent("download"), this.press(button)]);
    return readFile(await file.path());
  }

  clipboard() {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  async fitsItsWidth() {
    assert.ok(
      await this.page.evaluate(
        (width) => document.documentElement.scrollWidth <= width,
        this.page.viewportSize().width,
      ),
    );
  }

  async shot(name, fullPage = false) {
    if (process.env.SHOTS) await this.page.screenshot({ path: join(process.env.SHOTS, `${name}.png`), fullPage });
  }
}

export function bench(page, nodes) {
  return page.evaluate(async (nodes) => (await import("./app/main.js")).session.think({ job: "bench", nodes }), nodes);
}

export function run(folder, ...args) {
  return execFileSync(PROGRAM, args, { cwd: folder, encoding: "utf8", stdio: "pipe", timeout: 300000 });
}
