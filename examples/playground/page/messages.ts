// What passes between the page and a worker. The Rust in `../src` writes the problems, the pictures and the steps.

/** The line counts from 1. The column counts from 0, in the units of a JavaScript string. */
export interface Position {
  line: number;
  column: number;
}

export interface Place {
  from: Position;
  to: Position;
}

export interface Problem {
  severity: "error" | "warning";
  message: string;
  hint: string | null;
  /** Where it is in the program, if it is there. */
  place: Place | null;
}

export type Jump = [from: number, over: number, to: number];
export type Move = [disc: number, tower: number];

/** The value of the variable `name`. Discs are numbered from the smallest, and `start` has the tower of each. */
export type Picture = { name: string } & (
  | { kind: "triangle"; jumps: Jump[] }
  | { kind: "towers"; start: number[]; moves: Move[] }
  | { kind: "table"; rows: string[][] }
);

export interface Answer {
  kind: "answer";
  text: string;
  pictures: Picture[];
  /** Whether the pictures say all that the text does. */
  isAllDrawn: boolean;
  isLast: boolean;
}

/** The first node of a proof is its root, and `steps` are positions among the nodes. */
export interface ProofNode {
  goal: string;
  holds: boolean;
  line: number | null;
  steps: number[];
}

export type Ending =
  | { kind: "done" }
  | { kind: "halted" }
  | { kind: "proof"; nodes: ProofNode[] }
  | { kind: "failed"; problems: Problem[] };

export type Step = Answer | Ending | { kind: "paused" };

export type Request =
  | { kind: "engine"; module: WebAssembly.Module }
  | { kind: "check"; program: string }
  | { kind: "start"; program: string; query: string; explain: boolean }
  | { kind: "search"; wanted: number };

export type Report =
  | Ending
  | { kind: "checked"; problems: Problem[] }
  | { kind: "output"; text: string }
  | { kind: "progress"; answers: Answer[]; inferences: number }
  | { kind: "waiting" };

export function failure(message: string): Ending {
  return { kind: "failed", problems: [{ severity: "error", message, hint: null, place: null }] };
}
