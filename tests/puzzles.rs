//! The programs in `programs`. Each row of `tests/puzzles/commands.tsv` names an output, a program and a goal.

mod common;

use std::fs;

use common::{Capture, project, swipl};
use pegboard::Engine;

fn output_of(program: &str, goal: &str) -> String {
    let output = Capture::default();
    let mut engine = Engine::builder().output(output.clone()).build();
    engine.consult_file(project(program)).unwrap();
    assert!(engine.diagnostics().is_empty(), "{:?}", engine.diagnostics());
    assert!(engine.query(goal).succeeds().unwrap(), "{goal}");
    output.text()
}

fn check_rows(puzzle: &str) {
    let table = fs::read_to_string(project("tests/puzzles/commands.tsv")).unwrap();
    let rows: Vec<&str> = table.lines().filter(|row| row.starts_with(puzzle)).collect();
    assert!(!rows.is_empty());
    for row in rows {
        let [name, program, goal] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("bad row: {row}") };
        let expected = fs::read_to_string(project(&format!("tests/puzzles/{name}.out"))).unwrap();
        assert_eq!(output_of(program, goal), expected, "{name}");
    }
}

#[test]
fn the_triangle_is_solved_and_its_solutions_counted() {
    check_rows("triangle");
}

#[test]
fn the_triangle_is_drawn_with_one_peg_fewer_after_each_jump() {
    let drawing = output_of("programs/triangle.pl", "show(0)");
    let pegs: Vec<usize> = drawing
        .split("\n\n")
        .map(|board| board.split_whitespace().filter(|&hole| hole == "o").count())
        .collect();
    assert_eq!(pegs, (1..=14).rev().collect::<Vec<_>>());
}

#[test]
fn the_plain_triangles_find_the_same_solutions_in_the_same_order() {
    let goal = "forall((member(Hole, [0, 3]), limit(100, triangle(Hole, Moves))), (print(Moves), nl))";
    let in_place = output_of("programs/triangle.pl", goal);
    assert_eq!(in_place.lines().count(), 200);
    assert_eq!(output_of("programs/triangle_copying.pl", goal), in_place);
    let uncopied = format!("{goal}, statistics(array_copies, 0)");
    assert_eq!(output_of("programs/triangle_plain.pl", &uncopied), in_place);
}

#[test]
fn the_cheapest_way_through_a_maze_is_drawn() {
    let drawn =
        |maze: &str| output_of("programs/maze.pl", &format!("( show({maze:?}) -> true ; write(none) )"));
    assert_eq!(drawn("S9E\r\n...\r\n"), "S9E\n***\nThe cheapest way costs 4.\n");
    assert_eq!(drawn("S2E\n..."), "S*E\n...\nThe cheapest way costs 3.\n");
    assert_eq!(drawn("S#E\n."), "none");
    assert!(output_of("programs/maze.pl", "show").ends_with("costs 34.\n"));
}

#[test]
fn both_soma_searches_find_the_same_packings_in_the_same_order() {
    let first = |search| {
        output_of("programs/soma.pl", &format!("forall(limit(50, {search}(Cube)), (print(Cube), nl))"))
    };
    let packings = first("packing");
    assert_eq!(first("packing_by_var"), packings);
    assert_eq!(packings.lines().collect::<std::collections::HashSet<_>>().len(), 50);
    for packing in packings.lines() {
        let mut cells: Vec<&str> = packing["array(".len()..packing.len() - 1].split(',').collect();
        cells.sort();
        assert_eq!(cells.concat(), "aaaabbbbllllppppttttvvvzzzz");
    }
}

#[test]
fn both_hanoi_programs_print_their_moves() {
    check_rows("hanoi");
}

#[test]
fn both_hanoi_programs_print_the_same_as_in_swipl() {
    for program in ["programs/hanoi_recursive.pl", "programs/hanoi_rules.pl"] {
        let Some(mut swipl) = swipl() else { return };
        let theirs = swipl.args(["-g", "towers(3)", "-g", "halt"]).arg(project(program)).output().unwrap();
        assert_eq!(output_of(program, "towers(3)"), String::from_utf8_lossy(&theirs.stdout));
    }
}

#[test]
fn the_rules_alone_give_the_shortest_hanoi_plan() {
    let plan = output_of("programs/hanoi_rules.pl", "shortest(4)");
    assert_eq!(plan.lines().count(), 16);
    assert!(plan.ends_with("State[15]: Left [], Center [], Right [4,3,2,1]\nDone.\n"));
}

#[test]
fn each_sudoku_has_one_solution_and_only_the_hard_one_needs_a_search() {
    let answer = |goal: &str| output_of("programs/sudoku.pl", &format!("({goal} -> write(yes) ; write(no))"));
    assert_eq!(answer("puzzle(easy, Grid), sudoku(Grid), ground(Grid)"), "yes");
    assert_eq!(answer("puzzle(hard, Grid), sudoku(Grid), ground(Grid)"), "no");
    assert_eq!(answer("findall(Grid, solution(hard, Grid), [_])"), "yes");

    let drawing = output_of("programs/sudoku.pl", "show(hard)");
    let digits: Vec<&str> = drawing.split_whitespace().collect();
    let units: [fn(usize, usize) -> usize; 3] =
        [|n, at| n * 9 + at, |n, at| at * 9 + n, |n, at| (n / 3 * 3 + at / 3) * 9 + n % 3 * 3 + at % 3];
    for (unit, n) in units.into_iter().flat_map(|unit| (0..9).map(move |n| (unit, n))) {
        let mut own: Vec<&str> = (0..9).map(|at| digits[unit(n, at)]).collect();
        own.sort();
        assert_eq!(own.concat(), "123456789");
    }
}
