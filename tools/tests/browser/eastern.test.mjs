// Shogi, janggi and turns of several moves on the board.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { Site } from "./harness.mjs";

const site = new Site();
before(() => site.start("--variant", "chess"));
after(() => site.stop());

test("a piece of shogi promotes by choice, points at the opponent, and is dragged from the hand", async (t) => {
  const user = await site.visit(t, "#analyse?variant=shogi&moves=c3c4+g7g6");
  await user.finds("g6 black pawn");
  await user.click("b2", "h8");
  await user.page.getByRole("dialog").getByTitle("white horse").click();
  await user.finds("h8 white horse");
  await user.click("g9", "h8");
  const wedge = user.square("h8").locator(".wedge");
  await user.page.locator(".strip").getByRole("button", { name: "white bishop" }).dragTo(user.square("e5"));
  await user.finds("e5 white bishop");
  const turn = () => wedge.evaluate((svg) => `${svg.textContent} ${getComputedStyle(svg).rotate}`);
  assert.equal(await turn(), "銀 180deg");
  await user.press("Flip");
  assert.equal(await turn(), "銀 none");
  await user.press("Characters or figures");
  assert.deepEqual([await wedge.isVisible(), await user.square("h8").innerText()], [false, "S"]);
});

test("a side passes by a button, and waits within a turn by itself", async (t) => {
  const user = await site.visit(t, "#analyse?variant=janggi&moves=e2e2");
  await user.press("Pass");
  await user.sees("Black wins on points");
  await user.goes("Play");
  await user.begins({ variant: "marseillais", choices: ["White", "1"], name: "Ann" });
  await user.finds("b1 white knight");
  await user.click("e2", "e3");
  await user.page.locator(".ply").nth(3).waitFor();
  await user.click("g1", "h3");
  await user.page.locator(".strip", { hasText: "Ann" }).getByText("Move 2 of 2").waitFor();
  await user.press("Take back");
  await user.finds("g1 white knight");
  const pgn = (await user.saves("Save PGN")).replaceAll("\n", " ");
  assert.match(pgn, /White "Ann"] \[Black "symchess level 1"].* 1\. e3 \S+ 2\. -- \S+ \*/);
});
