// A query that is running or has run, with its answers, its output and its status.

import { byId, count, enable, html } from "./dom.ts";
import { Job } from "./engine.ts";
import type { Draft } from "./examples.ts";
import type { Answer, Problem, Report } from "./messages.ts";
import { draw } from "./pictures.ts";
import { drawProof } from "./proof.ts";

/** So many answers are put on the page at a time. */
const PAGE = 50;

const list = byId("answers", HTMLOListElement);
const ending = byId("ending", HTMLUListElement);
const output = byId("output", HTMLPreElement);
const status = byId("status", HTMLElement);
const meter = byId("meter", HTMLElement);
export const buttons = {
  next: byId("next", HTMLButtonElement),
  all: byId("all", HTMLButtonElement),
  stop: byId("stop", HTMLButtonElement),
  more: byId("more", HTMLButtonElement),
};

type State = "searching" | "waiting" | "over";

export function clearResults(): void {
  for (const part of [list, ending, output, status, meter]) part.replaceChildren();
  buttons.more.hidden = true;
  enableButtons("over");
}

function enableButtons(state: State): void {
  enable(buttons.next, state === "waiting");
  enable(buttons.all, state === "waiting");
  enable(buttons.stop, state !== "over");
}

function drawAnswer({ text, pictures, isAllDrawn }: Answer): HTMLElement {
  const written = html("pre", {}, text);
  const asText = isAllDrawn ? html("details", {}, html("summary", {}, "As text"), written) : written;
  return html("li", {}, ...pictures.map(draw), asText);
}

export class Run {
  private readonly job = new Job((report) => this.take(report));
  private readonly answers: Answer[] = [];
  private state: State = "waiting";
  private room = PAGE;
  private isStepping = false;
  private inferences = 0;
  /** The milliseconds of searching before `resumed`. */
  private spent = 0;
  private resumed = 0;
  private clock: number | undefined;

  constructor(
    draft: Draft,
    explain: boolean,
    private readonly describe: (problem: Problem) => HTMLElement,
  ) {
    clearResults();
    this.job.send({ kind: "start", ...draft, explain });
    this.search(1);
  }

  search(wanted: number): void {
    if (this.state !== "waiting") return;
    this.isStepping = wanted === 1 && this.answers.length > 0;
    if (this.isStepping && list.childElementCount === this.room) this.room++;
    this.job.send({ kind: "search", wanted });
    this.resumed = performance.now();
    this.clock = window.setInterval(() => this.showMeter(), 100);
    this.enter("searching", "Searching…");
  }

  stop(): void {
    if (this.state !== "over") this.enter("over", `Stopped after ${this.found}.`);
  }

  showMore(): void {
    this.room += PAGE;
    this.showAnswers();
  }

  private get found(): string {
    return count(this.answers.length, "answer");
  }

  private take(report: Report): void {
    switch (report.kind) {
      case "output":
        return output.append(report.text);
      case "progress":
        for (const answer of report.answers) this.answers.push(answer);
        this.inferences = report.inferences;
        return this.showAnswers();
      case "waiting":
        return this.enter("waiting", `${this.found} so far. There may be more.`);
      case "done":
        return this.enter("over", this.answers.length > 0 ? `${this.found}, and no more.` : "No answer: the query is false.");
      case "halted":
        return this.enter("over", "The program has halted.");
      case "proof":
        ending.append(html("li", {}, drawProof(report.nodes)));
        return this.enter("over", report.nodes[0]?.holds ? "This is why it holds." : "This is why it fails.");
      case "failed":
        for (const problem of report.problems) ending.append(this.describe(problem));
        return this.enter("over", "Ended with an error.");
    }
  }

  private enter(state: State, words: string): void {
    if (this.state === "searching") {
      this.spent += performance.now() - this.resumed;
      clearInterval(this.clock);
    }
    if (state === "over") this.job.end();
    this.state = state;
    status.textContent = words;
    enableButtons(state);
    this.showMeter();
  }

  private showMeter(): void {
    const milliseconds = this.spent + (this.state === "searching" ? performance.now() - this.resumed : 0);
    const work = this.inferences > 0 ? `, ${count(this.inferences, "inference")}` : "";
    meter.textContent = `${(milliseconds / 1000).toFixed(2)} s${work}`;
  }

  private showAnswers(): void {
    const added = this.answers.slice(list.childElementCount, this.room).map(drawAnswer);
    list.append(...added);
    if (this.isStepping) added[0]?.scrollIntoView({ block: "nearest" });
    const left = this.answers.length - list.childElementCount;
    buttons.more.hidden = left === 0;
    buttons.more.textContent = `Show ${Math.min(left, PAGE)} of the other ${count(left, "answer")}`;
  }
}
