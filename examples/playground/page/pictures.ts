// Answers as boards, towers and tables.

import { button, count, enable, html, svg } from "./dom.ts";
import type { Jump, Move, Picture } from "./messages.ts";

const MILLISECONDS_PER_MOVE = 600;

/** A drawing that can show the state after any number of moves, and say what the last of them was. */
interface Scene {
  drawing: SVGElement;
  moves: number;
  show: (move: number) => string;
}

export function draw(picture: Picture): HTMLElement {
  const figure = html("figure", { class: picture.kind }, html("figcaption", {}, picture.name));
  if (picture.kind === "table") figure.append(table(picture.rows));
  else figure.append(...player(picture.kind === "triangle" ? triangle(picture.jumps) : towers(picture.start, picture.moves)));
  return figure;
}

function table(rows: string[][]): HTMLElement {
  const cells = rows.map((row) => html("tr", {}, ...row.map((cell) => html("td", {}, cell))));
  return html("div", { class: "scrolls", tabindex: 0 }, html("table", {}, html("tbody", {}, ...cells)));
}

function put(piece: SVGElement, [x, y]: [number, number]): void {
  piece.style.transform = `translate(${x}px, ${y}px)`;
}

function centre(hole: number): [number, number] {
  const row = Math.floor((Math.sqrt(8 * hole + 1) - 1) / 2);
  const column = hole - (row * (row + 1)) / 2;
  return [150 + 48 * (column - row / 2), 52 + 41.5 * row];
}

function triangle(jumps: Jump[]): Scene {
  const holes = Array.from({ length: 15 }, (_, hole) => hole);
  const pegs = holes.filter((hole) => hole !== jumps[0]?.[2]).map((home) => ({ home, piece: svg("circle", { r: 17 }) }));
  const at = (hole: number): Record<string, number> => {
    const [x, y] = centre(hole);
    return { x, y };
  };
  const drawing = svg(
    "svg",
    { viewBox: "0 0 300 256", role: "img" },
    svg("path", { class: "board", d: "M150 30 L265 229 H35 Z" }),
    ...holes.map((hole) => svg("circle", { class: "hole", cx: centre(hole)[0], cy: centre(hole)[1], r: 12 })),
    ...pegs.map(({ piece }) => piece),
    ...holes.map((hole) => svg("text", at(hole), String(hole))),
  );
  const show = (move: number): string => {
    const last = jumps[move - 1];
    for (const { home, piece } of pegs) {
      let [hole, isTaken] = [home, false];
      for (const [from, over, to] of jumps.slice(0, move)) {
        isTaken ||= hole === over;
        if (hole === from && !isTaken) hole = to;
      }
      put(piece, centre(hole));
      piece.setAttribute("class", isTaken ? "taken" : hole === last?.[2] ? "peg moved" : "peg");
    }
    drawing.setAttribute("aria-label", `A triangular board with ${count(pegs.length - move, "peg")}`);
    return last ? `${last[0]} jumps over ${last[1]} to ${last[2]}` : `hole ${jumps[0]?.[2]} is empty`;
  };
  return { drawing, moves: jumps.length, show };
}

function towers(start: number[], moves: Move[]): Scene {
  const names = ["left", "middle", "right"];
  const [thickness, floor] = [16, 16 * start.length + 24];
  const discs = start.map((_, disc) => {
    const width = 30 + (80 * (disc + 1)) / start.length;
    return svg("rect", { x: -width / 2, width, height: thickness - 1, rx: 6 });
  });
  const drawing = svg(
    "svg",
    { viewBox: `0 0 360 ${floor + 10}`, role: "img" },
    svg("path", { class: "poles", d: `M6 ${floor + 4} H354 ${[60, 180, 300].map((x) => `M${x} 8 V${floor}`).join(" ")}` }),
    ...discs,
  );
  const show = (move: number): string => {
    const [places, last] = [[...start], moves[move - 1]];
    for (const [disc, tower] of moves.slice(0, move)) places[disc] = tower;
    discs.forEach((piece, disc) => {
      const tower = places[disc] ?? 0;
      const height = places.slice(disc).filter((place) => place === tower).length;
      put(piece, [60 + 120 * tower, floor - thickness * height]);
      piece.setAttribute("class", disc === last?.[0] ? "disc moved" : "disc");
    });
    const heights = names.map((name, tower) => `${places.filter((place) => place === tower).length} ${name}`);
    drawing.setAttribute("aria-label", `Three towers of discs: ${heights.join(", ")}`);
    return last ? `disc ${last[0] + 1} goes to the ${names[last[1]]}` : count(moves.length, "move") + " to go";
  };
  return { drawing, moves: moves.length, show };
}

function player({ drawing, moves, show }: Scene): Element[] {
  let [shown, timer]: [number, number | undefined] = [0, undefined];
  const caption = html("p", { "aria-live": "polite" });
  const slider = html("input", { type: "range", min: 0, max: moves, "aria-label": "Move" });
  const back = button("Back", () => jump(shown - 1));
  const forward = button("Forward", () => jump(shown + 1));
  const play = button("Play", () => {
    if (timer !== undefined) return pause();
    go(shown < moves ? shown + 1 : 0);
    play.textContent = "Pause";
    timer = window.setInterval(() => {
      go(shown + 1);
      if (shown === moves || !drawing.isConnected) pause();
    }, MILLISECONDS_PER_MOVE);
  });

  function go(move: number): void {
    shown = Math.max(0, Math.min(move, moves));
    slider.value = String(shown);
    caption.textContent = `${shown === 0 ? "Start" : `Move ${shown} of ${moves}`}: ${show(shown)}`;
    enable(back, shown > 0);
    enable(forward, shown < moves);
  }
  function pause(): void {
    clearInterval(timer);
    [timer, play.textContent] = [undefined, "Play"];
  }
  function jump(move: number): void {
    pause();
    go(move);
  }

  slider.addEventListener("input", () => jump(slider.valueAsNumber));
  go(0);
  return [drawing, caption, html("div", { class: "controls" }, back, play, forward, slider)];
}
