// The engine does not think for ever.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { Site } from "./harness.mjs";

const site = new Site();
before(() => site.start("--variant", "chess"));
after(() => site.stop());

test("the engine moves after the Back button restores the page from the cache", async (t) => {
  const user = await site.visit(t);
  await user.finds("e2 white pawn");
  // Playwright loses track of a page that comes from that cache, so the browser is asked directly.
  const browser = await user.page.context().newCDPSession(user.page);
  const value = async (expression) => (await browser.send("Runtime.evaluate", { expression })).result.value;
  const until = async (expression) => {
    for (let tries = 0; !(await value(expression).catch(() => false)); tries++) {
      assert.ok(tries < 300, `never: ${expression}`);
      await setTimeout(100);
    }
  };
  await user.page.evaluate(() => {
    addEventListener("pageshow", ({ persisted }) => (window.isRestored = persisted));
    // The first reply is still awaited when the page is left.
    const { fetch } = window;
    let replies = 0;
    window.fetch = (address, request) =>
      address.endsWith("reply") && replies++ === 0
        ? new Promise((_, reject) => (request.signal.onabort = reject))
        : fetch(address, request);
  });
  await user.type("e4");
  await user.sees("The engine is thinking");
  await value("location.href = 'CREDITS.md'");
  await until("location.pathname === '/CREDITS.md' && document.readyState === 'complete'");
  await value("history.back()");
  await until("window.isRestored");
  await until("document.querySelector('.status').textContent === 'Your move'");
});

test("one failed request is made again", async (t) => {
  const user = await site.visit(t);
  await user.finds("e2 white pawn");
  await user.fail("reply", 1);
  await user.type("e4");
  await user.page.locator(".ply").nth(1).waitFor();
});

test("an engine that cannot move says so, and can be asked again", async (t) => {
  const user = await site.visit(t);
  await user.finds("e2 white pawn");
  await user.fail("reply", 2);
  await user.type("e4");
  await user.sees("The engine could not move");
  await user.press("Try again");
  await user.sees("Your move");
});
