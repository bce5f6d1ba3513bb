// The project's cases write on WebAssembly what they write elsewhere.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";

const folder = join(import.meta.dirname, "../../../tests/cases");
const module = new WebAssembly.Module(readFileSync(join(import.meta.dirname, "../target/bindings/cases_bg.wasm")));
let instances = 0;

/** Runs `main/0` in a new instance. */
async function run(program, name = "case.pl") {
  const engine = await import(`../target/bindings/cases.js?${instances++}`);
  engine.initSync({ module });
  return engine.run(name, program, program.startsWith("% iso\n"));
}

/** There are no files, so a driver that a case includes is put at its end. */
function withDriver(path) {
  const text = readFileSync(path, "utf8");
  const include = /^:- include\('(\.\.\/drivers\/.*)'\)\.$/m.exec(text);
  return include ? text.replace(include[0], "") + readFileSync(join(dirname(path), `${include[1]}.prolog`), "utf8") : text;
}

for (const name of readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".pl"))) {
  const [path, program] = [join(folder, name), withDriver(join(folder, name))];
  if (/^% needs /m.test(program)) continue;
  test(name, async () => assert.equal(await run(program, path), readFileSync(path.replace(/pl$/, "out"), "utf8")));
}

test("each instance draws its own random numbers", async () => {
  const draw = () => run("main :- X is random(1 << 60), print(X).");
  assert.notEqual(await draw(), await draw());
});

test("the clocks run, and sleep/1 waits for them", async () => {
  const [start, end, cpu] = JSON.parse(
    await run("main :- get_time(A), C is cputime, sleep(0.05), get_time(B), D is cputime - C, print([A, B, D])."),
  );
  assert.ok(end - start > 0.045 && cpu > 0.045 && end <= Date.now() / 1000 + 1 && start > 1e9);
  assert.equal(await run("main :- catch(call_with_time_limit(0.01, sleep(100)), E, print(E))."), "time_limit_exceeded");
});

test("what needs an operating system is an error or fails", async () => {
  const goals = `tmp_file(a, _), tmp_file_stream(text, _, _), open(a, write, _), consult(a), getenv('HOME', _), exists_file(a),
    make_directory(a), directory_files('.', _), working_directory(_, a), copy_file(a, b), time_file(a, _)`;
  const program = `main :- forall(member(Goal, [${goals}]), ( catch(Goal, error(_, _), fail) -> print(Goal) ; true )), read(end_of_file).`;
  assert.equal(await run(program), "");
});
