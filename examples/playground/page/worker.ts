// Runs one check or one query, away from the page. The page ends a worker that it no longer needs.

import { check, initSync, Search } from "../target/bindings/playground.js";
import { failure } from "./messages.ts";
import type { Answer, Problem, Report, Request, Step } from "./messages.ts";

/** How long a search goes between two reports, in milliseconds. */
const SLICE = 50;
/** How much output, and how much text of answers for one request, the page is asked to hold. */
const MOST_OUTPUT = 200_000;
const MOST_ANSWER_TEXT = 30_000_000;

const decoder = new TextDecoder();
let printed = 0;
let search: Search | undefined;

function report(message: Report): void {
  postMessage(message);
}

function onOutput(bytes: Uint8Array): void {
  if (printed > MOST_OUTPUT) return;
  const text = decoder.decode(bytes, { stream: true }).slice(0, MOST_OUTPUT + 1 - printed);
  printed += text.length;
  report({ kind: "output", text: printed > MOST_OUTPUT ? `${text}\n[The rest of the output is not shown.]` : text });
}

function find(search: Search, wanted: number): void {
  let answers: Answer[] = [];
  let [found, room, reported] = [0, MOST_ANSWER_TEXT, performance.now()];
  for (;;) {
    const json = search.step(SLICE);
    const step = JSON.parse(json) as Step;
    let last: Report | undefined;
    if (step.kind === "answer") {
      answers.push(step);
      room -= json.length;
      if (step.isLast) last = { kind: "done" };
      else if (++found >= wanted || room < 0) last = { kind: "waiting" };
    } else if (step.kind !== "paused") {
      last = step;
    }
    if (last || performance.now() - reported >= SLICE) {
      report({ kind: "progress", answers, inferences: search.inferences() });
      [answers, reported] = [[], performance.now()];
    }
    if (last) return report(last);
  }
}

function serve(request: Request): void {
  if (request.kind === "engine") initSync({ module: request.module });
  else if (request.kind === "check") report({ kind: "checked", problems: JSON.parse(check(request.program)) as Problem[] });
  else if (request.kind === "start") search = new Search(request.program, request.query, request.explain);
  else if (search) find(search, request.wanted);
}

Object.assign(globalThis, { onOutput });
onmessage = ({ data }: MessageEvent<Request>): void => {
  try {
    serve(data);
  } catch (error) {
    report(failure(`The engine has stopped: ${String(error)}`));
  }
};
