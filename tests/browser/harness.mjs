// The browser, the two back ends, and a person's words for using the board.
// BROWSER is chromium or firefox, FIVEFOLD names the program, and SITE the built site. With SHOTS, pictures
// are left in that folder. With LIVE, the page's files come from web/, so that a change needs no build.
// With LAG, each answer of a back end is that many milliseconds late, which shows up a test that does not wait.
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
const { chromium, firefox } = createRequire(join(ROOT, ".ci/package.json"))("playwright-core");
export const IS_FIREFOX = process.env.BROWSER === "firefox";
export const PHONE = { viewport: { width: 360, height: 600 }, hasTouch: true, isMobile: true, deviceScaleFactor: 2 };

export function launch() {
  const find = (...names) =>
    execFileSync("sh", ["-c", `which ${names.join(" || which ")}`], { encoding: "utf8" }).trim();
  if (!IS_FIREFOX) return chromium.launch({ executablePath: process.env.CHROMIUM ?? find("chromium") });
  // An ordinary Firefox is driven by WebDriver BiDi, and lets a test read the clipboard only by a preference.
  return firefox.launch({
    channel: "moz-firefox",
    executablePath: process.env.FIREFOX ?? find("firefox-esr", "firefox"),
    firefoxUserPrefs: { "dom.events.testing.asyncClipboard": true },
  });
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

/** With ONLY=served, the site need not be built. */
export const BACK_ENDS = Object.fromEntries(
  Object.entries({ served: serve, static: host }).filter(([kind]) => kind === (process.env.ONLY ?? kind)),
);

/** Gives `check`, which declares a test for each back end that begins at a first visit. */
export function checker(test, browser) {
  return (name, act, options) => {
    for (const [kind, start] of Object.entries(BACK_ENDS)) {
      test(`${kind}: ${name}`, async (t) => {
        const person = await visit(t, browser, (await start(t)).address, options);
        await person.sees("#status", "Your move");
        await act(person, person.page, t);
      });
    }
  };
}

/** It runs in the page. */
function delayAnswers(millis) {
  const [{ postMessage }, { fetch }] = [Worker.prototype, globalThis];
  Worker.prototype.postMessage = function (...message) {
    setTimeout(() => postMessage.apply(this, message), millis);
  };
  globalThis.fetch = (...request) =>
    new Promise((resolve) => setTimeout(resolve, millis)).then(() => fetch(...request));
}

/** The test fails if the page throws, breaks its content policy, or asks another host for anything. */
export async function visit(t, browser, address, options = {}) {
  const permissions = IS_FIREFOX ? [] : ["clipboard-read", "clipboard-write"];
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, permissions, ...options });
  const faults = [];
  context.setDefaultTimeout(Number(process.env.PATIENCE ?? 60000));
  context.on("weberror", (error) => faults.push(error.error().stack ?? String(error.error())));
  context.on("console", (message) => /Content.Security/.test(message.text()) && faults.push(message.text()));
  context.on(
    "request",
    (request) => /^(blob:|data:|file:|about:|http:\/\/127\.0\.0\.1:)/.test(request.url()) || faults.push(request.url()),
  );
  if (process.env.LIVE) {
    await context.route(/:\d+\/([\w/-]+\.(js|css))?$/, (route) =>
      route.fulfill({ path: join(ROOT, "web", new URL(route.request().url()).pathname.slice(1) || "index.html") }),
    );
  }
  if (process.env.LAG) await context.addInitScript(delayAnswers, Number(process.env.LAG));
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  const page = await context.newPage();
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

  async tab(name) {
    await this.page.getByRole("tab", { name }).click();
    await this.page.getByRole("tab", { name, selected: true }).waitFor();
  }

  sees(selector, text) {
    return this.page.locator(selector).filter({ hasText: text }).first().waitFor();
  }

  /** What a screen reader says of a cell. */
  hears(cell, words) {
    return this.page.locator(`[data-cell="${cell}"][aria-label*="${words}"]`).waitFor();
  }

  stones(count) {
    const isReached = (count) => document.querySelectorAll("#board .pieces .stone").length === count;
    return this.page.waitForFunction(isReached, count);
  }

  /** In Firefox, `fill` would add to the number that a field holds. */
  enter(field, number) {
    return field.evaluate((field, number) => {
      field.value = number;
      for (const name of ["input", "change"]) field.dispatchEvent(new Event(name, { bubbles: true }));
    }, number);
  }

  /** Playwright cannot touch a page in Firefox, so there the events are made by hand. */
  async tap(target) {
    if (!IS_FIREFOX) return target.tap();
    await target.evaluate((target) => {
      target.dispatchEvent(new PointerEvent("pointerdown", { pointerType: "touch", bubbles: true }));
      target.click();
    });
  }

  async newGame(choices) {
    await this.press("New game");
    for (const [name, value] of Object.entries(choices)) {
      const field = this.page.locator(`#new-form [name=${name}]`);
      await (typeof value === "number" ? this.enter(field, value) : field.selectOption(value));
    }
    await this.press("Start");
    await this.page.locator("#new-dialog").waitFor({ state: "hidden" });
    await this.settles();
  }

  async setUp() {
    await this.tab("Analyse");
    await this.press("Set up");
    await this.sees("#status", "Set up a position");
  }

  /** Until every request is answered and the game is kept. */
  settles() {
    return this.page.evaluate(async () => {
      const { session } = await import("./app/main.js");
      await session.queue;
      await session.journal.queue;
    });
  }

  /** Another tab of the same profile. */
  async secondTab() {
    const page = await this.page.context().newPage();
    await page.goto(this.page.url());
    await page.locator("header:not([inert])").waitFor();
    return new Person(page);
  }

  async reload() {
    await this.page.reload();
    await this.page.locator("header:not([inert])").waitFor();
  }

  /** Until the comment box holds this. */
  comments(text) {
    return this.page.waitForFunction((text) => document.getElementById("comment").value === text, text);
  }

  async sgf() {
    return String(await this.download("Save file")).replaceAll("\n", "");
  }

  /** All of these are on the screen at once, without scrolling. */
  async seesWhole(...selectors) {
    for (const selector of selectors) {
      const { y, height } = await this.page.locator(selector).boundingBox();
      assert.ok(y >= 0 && y + height <= this.page.viewportSize().height, `${selector} is at ${y} to ${y + height}`);
    }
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

  /** Turns the explorer on, and gives it these files. */
  async explore(files) {
    await this.tab("Analyse");
    await this.page.locator("#explorer-on").check();
    await this.sees("#holdings", "Add your own games");
    await this.page.locator("#explore-files").setInputFiles(files);
    await this.sees("#explored-count", /reached this position|another rule/);
  }

  async download(button, format = "sgf") {
    await this.press("Save");
    await this.page.locator("#format").selectOption(format);
    if (IS_FIREFOX) return this.offeredBy(button);
    const [file] = await Promise.all([this.page.waitForEvent("download"), this.press(button)]);
    return readFile(await file.path());
  }

  /** Firefox does not tell Playwright of a download, so this takes the bytes that the page hands to it. */
  async offeredBy(button) {
    await this.page.evaluate(() => {
      const { createObjectURL } = URL;
      globalThis.offered = new Promise((resolve) => {
        URL.createObjectURL = (blob) => (blob.size && resolve(blob), createObjectURL(blob));
      });
    });
    await this.press(button);
    return Buffer.from(
      await this.page.evaluate(async () => [...new Uint8Array(await (await globalThis.offered).arrayBuffer())]),
    );
  }

  clipboard() {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  async fitsItsWidth() {
    const width = await this.page.evaluate(() => document.documentElement.scrollWidth);
    assert.ok(width <= this.page.viewportSize().width, `the page is ${width} wide`);
  }

  async shot(name, fullPage = false) {
    // For a screenshot in Firefox, Playwright adds a style that the content policy refuses.
    if (process.env.SHOTS && !IS_FIREFOX)
      await this.page.screenshot({ path: join(process.env.SHOTS, `${name}.png`), fullPage });
  }
}

export function bench(page, nodes) {
  return page.evaluate(async (nodes) => (await import("./app/main.js")).session.think({ job: "bench", nodes }), nodes);
}

export function run(folder, ...args) {
  return execFileSync(PROGRAM, args, { cwd: folder, encoding: "utf8", stdio: "pipe", timeout: 300000 });
}
