// The page's side of a worker.

import { failure } from "./messages.ts";
import type { Problem, Report, Request } from "./messages.ts";

const compiled: Promise<WebAssembly.Module> = fetch("playground_bg.wasm")
  .then((response) => response.arrayBuffer())
  .then((bytes) => WebAssembly.compile(bytes));

/** Each job has a worker of its own. To end that stops any program at once, and gives all its memory back. */
export class Job {
  private readonly worker = new Worker("worker.js");
  private readonly ready: Promise<void>;
  private isOver = false;

  constructor(listener: (report: Report) => void) {
    const tell = (report: Report): void => {
      if (!this.isOver) listener(report);
    };
    const fail = (): void => tell(failure("The engine could not be loaded. Try reloading the page."));
    this.worker.onmessage = ({ data }: MessageEvent<Report>): void => tell(data);
    this.worker.onerror = fail;
    this.ready = compiled.then((module) => this.worker.postMessage({ kind: "engine", module } satisfies Request), fail);
  }

  send(request: Request): void {
    void this.ready.then(() => this.worker.postMessage(request));
  }

  end(): void {
    this.isOver = true;
    this.worker.terminate();
  }
}

let checking: Job | undefined;

/** A check that a later one has overtaken never answers. */
export function check(program: string): Promise<Problem[]> {
  checking?.end();
  return new Promise((resolve) => {
    const job = new Job((report) => {
      if (report.kind !== "checked" && report.kind !== "failed") return;
      job.end();
      resolve(report.problems);
    });
    job.send({ kind: "check", program });
    checking = job;
  });
}
