// Errors and warnings as items of a list.

import type { Editor } from "./editor.ts";
import { button, html } from "./dom.ts";
import type { Problem } from "./messages.ts";

export function describe({ severity, message, hint, place }: Problem, editor: Editor): HTMLElement {
  const item = html("li", { class: `problem ${severity}` }, html("strong", {}, severity === "error" ? "Error" : "Warning"));
  if (place) item.append(" at ", button(`line ${place.from.line}`, () => editor.select(place), { class: "link" }));
  item.append(`: ${message}`, hint === null ? "" : html("div", { class: "hint" }, hint));
  return item;
}
