// The editor, which underlines the problems of its text as that is typed.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import type { Diagnostic } from "@codemirror/lint";
import { EditorState } from "@codemirror/state";
import type { Extension } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

import { check } from "./engine.ts";
import type { Problem } from "./messages.ts";
import { prolog } from "./prolog.ts";

/** How long the typing must rest before the text is checked, in milliseconds. */
const REST = 300;

interface Listeners {
  onEdit: () => void;
  onRun: () => void;
  onProblems: (problems: Problem[]) => void;
}

export class Editor {
  private readonly view: EditorView;
  private readonly extensions: Extension;
  private timer: number | undefined;

  constructor(
    parent: HTMLElement,
    private readonly listeners: Listeners,
  ) {
    const run = (): boolean => {
      listeners.onRun();
      return true;
    };
    this.extensions = [
      lineNumbers(),
      lintGutter(),
      history(),
      bracketMatching(),
      prolog,
      syntaxHighlighting(classHighlighter),
      keymap.of([{ key: "Mod-Enter", run }, ...defaultKeymap, ...historyKeymap, ...lintKeymap]),
      EditorView.contentAttributes.of({ "aria-label": "Program" }),
      EditorView.updateListener.of(({ docChanged }) => {
        if (!docChanged) return;
        listeners.onEdit();
        this.checkSoon();
      }),
    ];
    this.view = new EditorView({ parent });
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  /** Starts on another text, so that undoing cannot bring back the last one. */
  open(text: string): void {
    this.view.setState(EditorState.create({ doc: text, extensions: this.extensions }));
    this.listeners.onProblems([]);
    this.checkSoon();
  }

  /** An edit, which can be undone. */
  replace(text: string): void {
    this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert: text } });
  }

  select({ from, to }: { from: number; to: number }): void {
    const end = this.view.state.doc.length;
    this.view.dispatch({ selection: { anchor: Math.min(from, end), head: Math.min(to, end) }, scrollIntoView: true });
    this.view.focus();
  }

  private checkSoon(): void {
    clearTimeout(this.timer);
    this.timer = window.setTimeout(() => void this.underline(), REST);
  }

  private async underline(): Promise<void> {
    const checked = this.text;
    const problems = await check(checked);
    if (checked !== this.text) return;
    const marks = problems.flatMap(({ severity, message, hint, place }): Diagnostic[] =>
      place ? [{ ...place, severity, message: hint === null ? message : `${message}\n${hint}` }] : [],
    );
    this.view.dispatch(setDiagnostics(this.view.state, marks));
    this.listeners.onProblems(problems);
  }
}
