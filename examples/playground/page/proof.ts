// A proof as a tree that folds.

import { html } from "./dom.ts";
import type { ProofNode } from "./messages.ts";

/** So many steps are open at first. The others are made when they are unfolded, since shared steps can make a vast tree. */
const OPEN_AT_FIRST = 40;

export function drawProof(nodes: ProofNode[]): HTMLElement {
  const folded: (() => number)[] = [];

  function step({ goal, holds, line, steps }: ProofNode): HTMLElement {
    const label = [
      html("span", { class: holds ? "holds" : "fails" }, holds ? "holds" : "fails"),
      " ",
      html("code", {}, goal),
      line === null ? "" : html("small", {}, ` line ${line}`),
    ];
    if (steps.length === 0) return html("div", { class: "leaf" }, ...label);
    const details = html("details", {}, html("summary", {}, ...label));
    const fill = (): void => {
      if (details.childElementCount > 1) return;
      for (const node of steps.flatMap((position) => nodes[position] ?? [])) details.append(step(node));
    };
    details.addEventListener("toggle", fill);
    folded.push(() => {
      fill();
      details.open = true;
      return steps.length;
    });
    return details;
  }

  const tree = html("div", { class: "proof scrolls" }, ...nodes.slice(0, 1).map(step));
  let shown = 0;
  for (const unfold of folded) {
    if (shown < OPEN_AT_FIRST) shown += unfold();
  }
  return tree;
}
