// What the visitor has typed, in the browser's storage and in links. Each entry of the menu has its own draft.

import { EXAMPLES, FIRST } from "./examples.ts";
import type { Draft } from "./examples.ts";

const DRAFT = "pegboard/draft/";
const CURRENT = "pegboard/current";

/** What the storage has refused, which lasts as long as the page. */
const unsaved = new Map<string, string>();

/** It is read each time, since another tab may have changed it. */
function stored(): Map<string, string> {
  try {
    return new Map([...Object.entries<string>(localStorage), ...unsaved]);
  } catch {
    return unsaved;
  }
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
  const own = [...stored().keys()].filter((key) => key.startsWith(DRAFT)).map((key) => key.slice(DRAFT.length));
  return [...new Set([...EXAMPLES.keys(), ...own.sort(new Intl.Collator("en", { numeric: true }).compare)])];
}

export function nameLastOpened(): string {
  return names().find((name) => name === stored().get(CURRENT)) ?? FIRST;
}

export function load(name: string): Draft {
  return decode(stored().get(DRAFT + name) ?? "") ?? EXAMPLES.get(name) ?? { program: "", query: "" };
}

export function isSame(one: Draft, other: Draft | undefined): boolean {
  return one.program === other?.program && one.query === other.query;
}

/** Returns whether the draft will outlast a reload. A shipped program that is unchanged is not stored, so that it stays current. */
export function save(name: string, draft: Draft): boolean {
  try {
    if (isSame(draft, EXAMPLES.get(name))) localStorage.removeItem(DRAFT + name);
    else localStorage.setItem(DRAFT + name, encode(draft));
    localStorage.setItem(CURRENT, name);
    unsaved.delete(DRAFT + name);
    return true;
  } catch {
    unsaved.set(DRAFT + name, encode(draft));
    return false;
  }
}

/** Gives the draft of a link an entry, so that it replaces nothing that was typed. */
export function adopt(draft: Draft): string {
  const taken = names();
  for (let number = 1; ; number++) {
    const name = `From a link, ${number}`;
    if (!taken.includes(name)) save(name, draft);
    if (isSame(draft, load(name))) return name;
  }
}
