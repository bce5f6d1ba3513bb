//! What the command tells about state: the lessons of `help/1`, and the copies that `time/1` reports.

use std::fs;

use crate::common::scratch;
use crate::pegboard;

/// The output and the errors of the command, for a program and some arguments.
fn run(name: &str, program: &str, args: &[&str]) -> [String; 2] {
    let folder = scratch(name);
    fs::write(folder.join("top.pl"), program).unwrap();
    let output = pegboard().current_dir(folder).arg("top.pl").args(args).output().unwrap();
    [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap())
}

#[test]
fn the_example_of_each_lesson_gives_the_answer_that_it_shows() {
    for word in ["mode", "type", "array", "for"] {
        let [lesson, _] = run("lesson", "", &["-g", &format!("help({word})"), "-g", "halt"]);
        let example = lesson.split("\n\n").filter(|part| part.starts_with("    "));
        let lines: Vec<&str> = example.flat_map(str::lines).map(str::trim).collect();
        let [program @ .., query, answer] = &lines[..] else { panic!("no example in {lesson}") };
        let printed = run("lesson", &program.join("\n"), &["--query", query.strip_prefix("?- ").unwrap()]);
        assert_eq!(printed, [format!("{answer}\n"), String::new()]);
    }
}

#[test]
fn time_tells_of_the_copies_of_its_own_goal_and_of_the_line_that_made_most() {
    let program = ":- use_module(library(containers)).
        kept(Size, Times) :- new_array(Size, 0, A), for(I, 1, Times, ( Old = A,
            A[0] := I, Old[0] < A[0] )).
        mapped :- kept(2, 3), new_map(M), Old = M,
            map_put(M, a, 1), map_size(Old, 0), map_size(M, 1).";
    let goal = "kept(9000, 1), time(kept(1000, 2)), time(mapped), time(kept(5, 0))";
    let [_, report] = run("time_copies", program, &["-g", goal, "-g", "halt"]);
    let copies: Vec<&str> = report.lines().filter(|line| !line.contains("inferences")).collect();
    let expected = [
        "% 2 copies of arrays, 2,000 elements in all; 2,000 of them at top.pl:3",
        "% 4 copies of arrays, 17 elements in all; 11 of them at top.pl:5",
    ];
    assert_eq!(copies, expected);
}
