// The shipped programs, each with a query to start from.

import hanoiRecursive from "../../../programs/hanoi_recursive.pl";
import hanoiRules from "../../../programs/hanoi_rules.pl";
import maze from "../../../programs/maze.pl";
import soma from "../../../programs/soma.pl";
import sudoku from "../../../programs/sudoku.pl";
import triangle from "../../../programs/triangle.pl";
import triangleCopying from "../../../programs/triangle_copying.pl";
import trianglePlain from "../../../programs/triangle_plain.pl";

export interface Draft {
  program: string;
  query: string;
}

export const FIRST = "The triangle puzzle";

export const EXAMPLES = new Map<string, Draft>([
  [FIRST, { program: triangle, query: "triangle(0, Moves)" }],
  ["The triangle, in plain Prolog", { program: trianglePlain, query: "triangle(0, Moves)" }],
  ["The triangle, by copying lists", { program: triangleCopying, query: "triangle(0, Moves)" }],
  ["Hanoi, by recursion", { program: hanoiRecursive, query: "plan(4, Moves)" }],
  ["Hanoi, from the rules alone", { program: hanoiRules, query: "shortest(4, Moves)" }],
  ["Sudoku", { program: sudoku, query: "solution(hard, Grid)" }],
  ["A maze", { program: maze, query: "show" }],
  ["The Soma cube", { program: soma, query: "packing(Cube)" }],
  ["Your own program", { program: "likes(ann, tea).\nlikes(bob, coffee).\n", query: "likes(Who, Drink)" }],
]);
