// Errors and warnings as items of a list.

import type { Editor } from "./editor.ts";
import { button, html } from "./dom.ts";
import type { Problem } from "./messages.ts";

/** `program` is the text that the problem was found in. */
export function describe({ severity, message, hint, place }: Problem, program: string, editor: Editor): HTMLElement {
  const item = html("li", { class: `problem ${severity}` }, html("strong", {}, severity === "error" ? "Error" : "Warning"));
  if (place) {
    const line = program.slice(0, place.from).split("\n").length;
    item.append(" at ", button(`line ${line}`, () => editor.select(place), { class: "link" }));
  }
  item.append(`: ${message}`, hint === null ? "" : html("div", { class: "hint" }, hint));
  return item;
}
