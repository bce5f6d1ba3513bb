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
import type { Place, Position, Problem } from "./messages.ts";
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
    this.view.focus();
  }

  select(place: Place): void {
    const { from, to } = this.range(place);
    this.view.dispatch({ selection: { anchor: from, head: to }, scrollIntoView: true });
    this.view.focus();
  }

  /** The text may have become shorter since the place was found. */
  private range(place: Place): { from: number; to: number } {
    const offset = ({ line, column }: Position): number => {
      const { from, to } = this.view.state.doc.line(Math.min(line, this.view.state.doc.lines));
      return Math.min(from + column, to);
    };
    return { from: offset(place.from), to: offset(place.to) };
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
      place ? [{ ...this.range(place), severity, message: hint === null ? message : `${message}\n${hint}` }] : [],
    );
    this.view.dispatch(setDiagnostics(this.view.state, marks));
    this.listeners.onProblems(problems);
  }
}
