// Joins the menu, the editor, the query and the results.

import { byId, html } from "./dom.ts";
import * as drafts from "./drafts.ts";
import { Editor } from "./editor.ts";
import { EXAMPLES } from "./examples.ts";
import type { Draft } from "./examples.ts";
import { describe } from "./problems.ts";
import { buttons, clearResults, Run } from "./run.ts";

const menu = byId("menu", HTMLSelectElement);
const query = byId("query", HTMLInputElement);
const notice = byId("notice", HTMLElement);
const restore = byId("restore", HTMLButtonElement);
const editor: Editor = new Editor(byId("editor", HTMLElement), {
  onEdit: save,
  onRun: () => start(false),
  onProblems: (problems): void => {
    const items = problems.map((problem) => describe(problem, editor));
    byId("problems", HTMLUListElement).replaceChildren(...items);
  },
});
let run: Run | undefined;

function current(): Draft {
  return { program: editor.text, query: query.value };
}

function save(): void {
  const [draft, shipped] = [current(), EXAMPLES.get(menu.value)];
  notice.textContent = drafts.save(menu.value, draft) ? "" : "This browser will not keep your edits. Share makes a link that does.";
  restore.hidden = !shipped || drafts.isSame(draft, shipped);
}

function start(explain: boolean): void {
  run?.stop();
  const draft = current();
  if (draft.query.trim() === "") return query.focus();
  run = new Run(draft, explain, (problem) => describe(problem, editor));
}

/** Only a shipped program, as it was shipped, runs without being asked to. */
function open(name: string): void {
  const draft = drafts.load(name);
  menu.replaceChildren(...drafts.names().map((entry) => html("option", {}, entry)));
  [menu.value, query.value] = [name, draft.query];
  editor.open(draft.program);
  save();
  run?.stop();
  run = undefined;
  clearResults();
  if (drafts.isSame(draft, EXAMPLES.get(name))) start(false);
}

/** The link then leaves the address bar, so that a reload shows the edits that follow. */
function openLink(): boolean {
  const draft = drafts.decode(location.hash.slice(1));
  if (!draft) return false;
  history.replaceState(null, "", location.pathname + location.search);
  open(drafts.adopt(draft));
  notice.textContent ||= "This program came from a link. Read it, and then press Run.";
  return true;
}

async function share(): Promise<void> {
  const link = new URL(`#${drafts.encode(current())}`, location.href).href;
  const field = html("input", { readonly: "", value: link, "aria-label": "Link" });
  notice.replaceChildren("This link holds the program and the query.", field);
  field.select();
  try {
    await navigator.clipboard.writeText(link);
    field.before(" It has been copied.");
  } catch {
    field.before(" Copy it from here.");
  }
}

byId("ask", HTMLFormElement).addEventListener("submit", (event) => {
  event.preventDefault();
  start(false);
});
byId("why", HTMLButtonElement).addEventListener("click", () => start(true));
byId("share", HTMLButtonElement).addEventListener("click", () => void share());
buttons.next.addEventListener("click", () => run?.search(1));
buttons.all.addEventListener("click", () => run?.search(Infinity));
buttons.stop.addEventListener("click", () => run?.stop());
buttons.more.addEventListener("click", () => run?.showMore());
restore.addEventListener("click", () => {
  const shipped = EXAMPLES.get(menu.value) ?? current();
  query.value = shipped.query;
  editor.replace(shipped.program);
  notice.textContent ||= "The program is as it was shipped. Undo in the editor brings your edits back.";
});
menu.addEventListener("change", () => open(menu.value));
query.addEventListener("input", save);
addEventListener("hashchange", openLink);

if (!openLink()) open(drafts.nameLastOpened());
