// What the visitor has typed, in the browser's storage and in links. Each entry of the menu has its own draft.

import { EXAMPLES, FIRST } from "./examples.ts";
import type { Draft } from "./examples.ts";

const DRAFT = "pegboard/draft/";
const CURRENT = "pegboard/current";

/** All the drafts. Those that the storage has refused last as long as the page. */
const drafts = new Map<string, Draft>();
let lastOpened: string | null = null;

try {
  for (const key of Object.keys(localStorage).filter((key) => key.startsWith(DRAFT)).sort()) {
    const draft = decode(localStorage.getItem(key) ?? "");
    if (draft) drafts.set(key.slice(DRAFT.length), draft);
  }
  lastOpened = localStorage.getItem(CURRENT);
} catch {
  // The visitor is told when an edit cannot be kept.
}

/** As the part of a link after `#`. */
export function encode(draft: Draft): string {
  return new URLSearchParams({ query: draft.query, program: draft.program }).toString();
}

export function decode(text: string): Draft | undefined {
  const parts = new URLSearchParams(text);
  const program = parts.get("program");
  return program === null ? undefined : { program, query: parts.get("query") ?? "" };
}

export function names(): string[] {
  return [...new Set([...EXAMPLES.keys(), ...drafts.keys()])];
}

export function nameLastOpened(): string {
  return lastOpened !== null && names().includes(lastOpened) ? lastOpened : FIRST;
}

export function load(name: string): Draft {
  return drafts.get(name) ?? EXAMPLES.get(name) ?? { program: "", query: "" };
}

export function isSame(one: Draft, other: Draft | undefined): boolean {
  return one.program === other?.program && one.query === other.query;
}

/** Returns whether the draft will outlast a reload. A shipped program that is unchanged is not stored, so that it stays current. */
export function save(name: string, draft: Draft): boolean {
  drafts.set(name, draft);
  try {
    if (isSame(draft, EXAMPLES.get(name))) localStorage.removeItem(DRAFT + name);
    else localStorage.setItem(DRAFT + name, encode(draft));
    localStorage.setItem(CURRENT, name);
    return true;
  } catch {
    return false;
  }
}

/** Gives the draft of a link an entry, so that it replaces nothing that was typed. */
export function adopt(draft: Draft): string {
  for (let number = 1; ; number++) {
    const name = `From a link, ${number}`;
    if (!drafts.has(name)) drafts.set(name, draft);
    if (isSame(draft, drafts.get(name))) return name;
  }
}
