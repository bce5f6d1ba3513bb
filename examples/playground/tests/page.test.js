// The page, as a visitor uses it in Chromium.

import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, before, describe, test } from "node:test";

import { chromium } from "playwright-core";

import { serve } from "../server.js";

let browser, server;

before(async () => {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const paths = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  const executablePath = process.env.CHROMIUM ?? paths.find(existsSync);
  assert.ok(executablePath, "Chromium is not on the path: install it, or set CHROMIUM");
  [browser, server] = await Promise.all([chromium.launch({ executablePath }), serve(0)]);
});
after(() => Promise.all([browser?.close(), server?.close()]));

/** Each test has a visitor of its own, whose page may raise no error and ask no other site for anything. */
function visit(name, work, options = {}) {
  test(name, async () => {
    const context = await browser.newContext(options);
    context.setDefaultTimeout(90_000);
    const faults = [];
    context.on("weberror", (error) => faults.push(error.error().message));
    context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    context.on("request", (request) => request.url().startsWith(server.url) || faults.push(request.url()));
    try {
      const page = await context.newPage();
      await page.goto(server.url);
      await status(page, "1 answer so far");
      await work(page);
      assert.deepEqual(faults, []);
    } finally {
      await context.close();
    }
  });
}

const shows = (page, selector, text) => page.locator(selector).filter({ hasText: text }).first().waitFor();
const status = (page, text) => shows(page, "#status", text);
const press = (page, name) => page.getByRole("button", { name, exact: true }).first().click();
const texts = (page, selector) => page.locator(selector).allTextContents();
const write = (page, program) => page.getByRole("textbox", { name: "Program" }).fill(program);
const program = async (page) => (await texts(page, ".cm-line")).join("\n");

async function ask(page, query, how = "Run") {
  await page.getByLabel("Query", { exact: true }).fill(query);
  await press(page, how);
}

describe("the playground", { concurrency: 2 }, () => {
  visit("a visitor first sees the triangle, and can step through it or play it", async (page) => {
    assert.match(await program(page), /^% The triangle puzzle/);
    assert.equal(await page.locator(".peg").count(), 14);
    await press(page, "Forward");
    await shows(page, "figure p", "Move 1 of 13: 3 jumps over 1 to 0");
    assert.equal(await page.locator(".peg").count(), 13);
    await press(page, "Back");
    await shows(page, "figure p", "Start");
    await page.getByRole("slider").fill("11");
    await press(page, "Play");
    await shows(page, "figure p", "Move 13 of 13");
    assert.equal(await page.locator(".peg").count(), 1);
    await shows(page, "figure button", "Play");
  });

  visit("each shipped program is in the menu, with a query that has an answer", async (page) => {
    const names = await texts(page, "#menu option");
    assert.equal(names.length - 1, readdirSync(join(import.meta.dirname, "../../../programs")).length);
    for (const name of names) {
      await page.getByRole("combobox").selectOption(name);
      await status(page, /^1 answer/);
      const kinds = await page.locator("figure").evaluateAll((all) => all.map((figure) => figure.className));
      const wanted = Object.entries({ triangle: /triangle/, towers: /Hanoi/, table: /Sudoku/ });
      assert.deepEqual(kinds, wanted.flatMap(([kind, pattern]) => (pattern.test(name) ? [kind] : [])), name);
    }
  });

  visit("a plan of moves or of states is drawn as towers", async (page) => {
    await page.getByRole("combobox").selectOption("Hanoi, from the rules alone");
    for (const query of ["shortest(3, Plan)", "call_nth(plan(3, other_disc, Plan), 1)"]) {
      await ask(page, query);
      await page.getByRole("img", { name: "3 left, 0 middle, 0 right" }).waitFor();
      await page.getByRole("slider").press("End");
      await page.getByRole("img", { name: "0 left, 0 middle, 3 right" }).waitFor();
    }
  });

  visit("a grid is a table, and a value that only resembles a picture is text", async (page) => {
    await ask(page, "G = [[a, 1], array(\"b\", _)], R = [[1], []], J = [(0, 1, 3), (0, 1, 3)], K = [(1, 2, 3)], C = [C, C|C]");
    await status(page, "1 answer, and no more");
    assert.deepEqual(await texts(page, "figcaption"), ["G"]);
    assert.deepEqual(await texts(page, "td"), ["a", "1", '"b"', "_"]);
    assert.ok(await page.locator("#answers pre").isVisible());
  });

  visit("answers come one at a time or all at once, beside the output", async (page) => {
    await ask(page, "between(1, 120, N), format('é~d ', [N])");
    await status(page, "1 answer so far");
    await press(page, "Next answer");
    await status(page, "2 answers so far");
    assert.deepEqual(await texts(page, "#answers pre"), ["N = 1", "N = 2"]);
    assert.equal(await page.locator("#output").textContent(), "é1 é2 ");
    const [answers, output] = await Promise.all(["#found", "#printed"].map((it) => page.locator(it).boundingBox()));
    assert.ok(answers.y === output.y && answers.x + answers.width <= output.x);
    await press(page, "All answers");
    await status(page, "120 answers, and no more");
    await page.locator("#more").click();
    await page.locator("#more").click();
    assert.equal((await texts(page, "#answers pre")).at(-1), "N = 120");
    await ask(page, "fail");
    await status(page, "No answer");
  });

  visit("problems are underlined as they are typed, with their hints", async (page) => {
    await write(page, "#!/usr/bin/env pegboard\np('😀 é', X, Lonely) :- lenght(X, _).\n:- writeln(ran).");
    await shows(page, "#problems", "length");
    assert.deepEqual(await texts(page, ".cm-lintRange-warning"), ["Lonely"]);
    assert.match((await texts(page, ".cm-lintRange-error")).join(""), /^lenght/);
    await page.locator(".cm-lintRange-error").first().hover();
    await shows(page, ".cm-tooltip", "length/2");
    assert.equal(await page.locator("#output").textContent(), "");
    await write(page, "p.");
    await page.locator("#problems li").first().waitFor({ state: "detached" });
    assert.equal(await page.locator(".cm-lintRange").count(), 0);
  });

  visit("an error of a program, of a query or at run time says where it is", async (page) => {
    await write(page, "p.\nq(X) :-\n    X is 1 / 0.");
    await ask(page, "q(X)");
    await page.locator("#ending").getByRole("button", { name: "line 3" }).click();
    assert.equal(await page.evaluate(() => String(getSelection())), "X is 1 / 0");
    await ask(page, "q(X");
    await shows(page, "#ending", "in the query, at column");
    await write(page, "p.\nq(.");
    await ask(page, "p");
    await shows(page, "#ending", "Error at line 2");
  });

  visit("why is a tree that folds, however large it is", async (page) => {
    await write(page, "a :- b, c.\nb :- d.\nc.\nd.\n:- table f/1.\nf(N) :- ( N < 2 -> true ; A is N - 1, B is N - 2, f(A), f(B) ).");
    await ask(page, "why(a)");
    await status(page, "why it holds");
    assert.deepEqual(await texts(page, ".proof code:visible"), ["a", "b", "d", "c"]);
    await page.locator(".proof summary").nth(1).press("Enter");
    assert.deepEqual(await texts(page, ".proof code:visible"), ["a", "b", "c"]);
    await ask(page, "c, \\+ b", "Why?");
    await status(page, "why it fails");
    await ask(page, "f(80)", "Why?");
    await status(page, "why it holds");
    const shown = await page.locator(".proof code").count();
    await page.locator(".proof details:not([open]) > summary").first().click();
    await page.locator(".proof code").nth(shown).waitFor();
  });

  visit("a long query shows its work, and Stop ends whatever runs", async (page) => {
    await ask(page, "repeat, fail");
    await shows(page, "#meter", /s, [\d,]+ inferences/);
    const earlier = await page.locator("#meter").textContent();
    await page.locator("#meter").filter({ hasNotText: earlier.split(", ")[1] }).waitFor();
    for (const query of ["repeat, fail", "sleep(1000)", "repeat, write(flood), fail", "_ is 7 ^ (10 ^ 7), repeat, fail"]) {
      await ask(page, query);
      await shows(page, "#meter", "s");
      await press(page, "Stop");
      await status(page, "Stopped");
    }
    await write(page, ":- writeln(loading), flush_output, repeat, fail.");
    await ask(page, "true");
    await shows(page, "#output", "loading");
    await press(page, "Stop");
    await write(page, "");
    await ask(page, "X = 1");
    await shows(page, "#answers", "X = 1");
  });

  visit("running out of memory is an error that a program can catch", async (page) => {
    await write(page, "grow(L) :- grow([L|L]), L = L.");
    await ask(page, "catch(length(_, 100_000_000), error(E, _), true), print(E), grow([])");
    await shows(page, "#ending", "out of memory");
    assert.equal(await page.locator("#output").textContent(), "resource_error(memory)");
  });

  visit("a link holds the program and the query, runs nothing, and replaces no edit", async (page) => {
    const [text, query] = [":- writeln('é & 100% #+').\np(1).", "p(X), X \\== 'a&b=c'"];
    await write(page, text);
    await page.getByLabel("Query", { exact: true }).fill(query);
    await press(page, "Share");
    const link = await page.getByLabel("Link").inputValue();
    await write(page, "later.");
    const opened = await page.context().newPage();
    await opened.addInitScript(() => {
      const post = Worker.prototype.postMessage;
      window.requests = [];
      Worker.prototype.postMessage = function (request) {
        window.requests.push(request.kind);
        post.call(this, request);
      };
    });
    for (const arrive of [() => opened.goto(link), () => opened.reload()]) {
      await arrive();
      await opened.waitForFunction(() => window.requests.includes("check"));
      assert.deepEqual(await opened.evaluate(() => window.requests), ["engine", "check"]);
      assert.deepEqual([await program(opened), await opened.locator("#query").inputValue()], [text, query]);
    }
    await press(opened, "Run");
    await shows(opened, "#output", "é & 100% #+");
    await opened.getByRole("combobox").selectOption("The triangle puzzle");
    assert.equal(await program(opened), "later.");
  });

  visit("an edit survives a reload and a visit to another program, and can be taken back", async (page) => {
    await write(page, "mine(1).");
    await ask(page, "mine(X)");
    await page.getByRole("combobox").selectOption("Sudoku");
    await page.reload();
    assert.match(await program(page), /^% Sudoku/);
    await page.getByRole("combobox").selectOption("The triangle puzzle");
    assert.deepEqual([await program(page), await page.locator("#query").inputValue()], ["mine(1).", "mine(X)"]);
    await press(page, "Restore");
    assert.match(await program(page), /^% The triangle puzzle/);
    await page.keyboard.press("ControlOrMeta+z");
    assert.equal(await program(page), "mine(1).");
  });

  visit("a second tab keeps the edits of the first", async (page) => {
    const other = await page.context().newPage();
    await other.goto(server.url);
    await other.getByRole("combobox").selectOption("Sudoku");
    await write(page, "mine.");
    await other.waitForFunction(() => Object.values(localStorage).join().includes("mine."));
    await other.getByRole("combobox").selectOption("The triangle puzzle");
    assert.equal(await program(other), "mine.");
  });

  visit("what a program says is text", async (page) => {
    const markup = "<img src=x><b>bold</b>";
    await write(page, `p('${markup}').\nq :- '${markup}'.`);
    await shows(page, "#problems", markup);
    const places = [
      ["p(X), write(X), G = [[X], [X]]", "#output", "#answers pre", "td"],
      ["why(p(_))", ".proof"],
      ["p(X), throw(X)", "#ending"],
    ];
    for (const [query, ...selectors] of places) {
      await ask(page, query);
      for (const selector of selectors) await shows(page, selector, markup);
      assert.equal(await page.locator("b, img[src=x]").count(), 0);
    }
  });

  visit("it works by keyboard alone", async (page) => {
    const tabTo = async (selector) => {
      for (let presses = 0; presses < 40; presses++) {
        await page.keyboard.press("Tab");
        if (await page.locator(`${selector}:focus`).count()) return;
      }
      assert.fail(`Tab does not reach ${selector}`);
    };
    await tabTo(".cm-content");
    await page.keyboard.press("ControlOrMeta+a");
    await page.keyboard.type("p(1). p(2).");
    await tabTo("#query");
    await page.keyboard.type("p(X)\n");
    await shows(page, "#answers", "X = 1");
    await tabTo("#next");
    await page.keyboard.press("Enter");
    await status(page, "2 answers, and no more");
    await tabTo(".cm-content");
    await page.keyboard.press("ControlOrMeta+Enter");
    await status(page, "1 answer so far");
  });

  const phone = { viewport: { width: 360, height: 740 }, colorScheme: "dark" };
  visit("it fits a phone, in dark and in light", async (page) => {
    const board = await page.getByRole("img").boundingBox();
    assert.ok(board.y + board.height < 740);
    await ask(page, "numlist(1, 99, L), G = [L, L], print(G)");
    await shows(page, "td", "99");
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    const paper = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    assert.equal(await paper(), "rgb(22, 24, 29)");
    await page.emulateMedia({ colorScheme: "light" });
    assert.equal(await paper(), "rgb(255, 255, 255)");
  }, phone);
});
