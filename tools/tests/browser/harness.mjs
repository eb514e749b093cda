// A server of the binary that SYMCHESS names, and Chromium to use it.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import assert from "node:assert/strict";

const { chromium } = createRequire(new URL("../../../checks/", import.meta.url))("playwright-core");
const binary = resolve(process.env.SYMCHESS ?? "target/debug/symchess");

export class Site {
  folder = mkdtempSync(join(tmpdir(), "symchess-browser-"));

  run(...words) {
    return execFileSync(binary, words, { cwd: this.folder, encoding: "utf8", stdio: "pipe" });
  }

  async start(...words) {
    this.server = spawn(binary, ["serve", "--port", "0", ...words], { cwd: this.folder });
    this.address = String(await once(this.server.stdout, "data")).match(/http:\S+/)[0];
    const executablePath = process.env.PATH.split(delimiter)
      .map((folder) => join(folder, "chromium"))
      .find(existsSync);
    this.browser = await chromium.launch({ executablePath });
  }

  async stop() {
    await this.browser?.close();
    this.server?.kill();
    rmSync(this.folder, { recursive: true });
  }

  /** A new visitor. The test fails if its page throws, breaks its policy or asks another site. */
  async visit(test, hash = "", options = {}) {
    const context = await this.browser.newContext({ viewport: { width: 1280, height: 800 }, ...options });
    const [page, faults] = [await context.newPage(), []];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (line) => line.text().includes("Content Security") && faults.push(line.text()));
    page.on(
      "request",
      (asked) =>
        /^http/.test(asked.url()) && !asked.url().startsWith(this.address) && faults.push(asked.url()),
    );
    test.after(async () => {
      await context.close();
      assert.deepEqual(faults, []);
    });
    await page.goto(this.address + hash);
    return new Visitor(page);
  }
}

class Visitor {
  constructor(page) {
    this.page = page;
  }

  square(name) {
    return this.page.locator(`.squares [name=${name}]`);
  }

  field(name) {
    return this.page.getByLabel(name, { exact: true });
  }

  press(name) {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  sees(text) {
    return this.page.getByText(text).first().waitFor();
  }

  /** Waits for a square's description, such as `e4 white pawn`. */
  finds(label) {
    return this.field(label).waitFor();
  }

  async click(from, to) {
    await this.square(from).click();
    await this.square(to).click();
  }

  async type(...moves) {
    for (const move of moves) {
      await this.field("Type a move").fill(move);
      await this.page.keyboard.press("Enter");
      await this.page.waitForFunction(() => document.querySelector(".controls input").value === "");
    }
  }

  async paste(text) {
    await this.field("Paste a FEN or PGN").fill(text);
    await this.press("Load");
  }

  async saves(name) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press(name)]);
    return readFileSync(await download.path(), "utf8");
  }
}
