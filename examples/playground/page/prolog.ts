// Colours for Prolog text. What the text means is for the engine to say.

import { StreamLanguage } from "@codemirror/language";
import type { StringStream } from "@codemirror/language";

interface State {
  isInComment: boolean;
  /** The quote that is open, which may have begun on an earlier line. */
  quote: string;
}

const TOKENS: [RegExp, string | null][] = [
  [/^%.*/, "comment"],
  [/^(0'(\\.|''|.)|0[xob][\da-fA-F]+|\d[\d_]*(\.\d+)?([er][+-]?\d+)?)/, "number"],
  [/^[\p{Lu}_][\p{L}\p{N}_]*/u, "variableName"],
  [/^\p{L}[\p{L}\p{N}_]*/u, null],
  [/^([-+*/\\^<>=~:?@#&$]+|[!;])/, "operator"],
];

function token(stream: StringStream, state: State): string | null {
  if (state.isInComment || (!state.quote && stream.match("/*"))) {
    state.isInComment = !stream.match(/^.*?\*\//);
    if (state.isInComment) stream.skipToEnd();
    return "comment";
  }
  state.quote ||= stream.eat(/['"`]/) ?? "";
  if (state.quote) {
    stream.match(new RegExp(`^(\\\\.|[^\\\\${state.quote}])*`));
    // Only a backslash carries a quote on to the next line.
    if (stream.next() !== "\\") state.quote = "";
    return "string";
  }
  const found = TOKENS.find(([pattern]) => stream.match(pattern));
  if (!found) stream.next();
  return found?.[1] ?? null;
}

export const prolog = StreamLanguage.define<State>({
  startState: () => ({ isInComment: false, quote: "" }),
  token,
  languageData: { commentTokens: { line: "%" } },
});
