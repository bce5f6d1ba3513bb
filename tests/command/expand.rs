//! `pegboard --expand`: the reading of a program runs as the program does, here and on SWI-Prolog.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use crate::common::{files_under, project, scratch, swipl};
use crate::pegboard;

fn expand(file: &Path) -> Output {
    pegboard().arg("--expand").arg(file).output().unwrap()
}

/// What a command printed, if it succeeded and had nothing to complain of.
fn printed(output: Output, file: &Path) -> String {
    assert_eq!(String::from_utf8_lossy(&output.stderr), "", "{}", file.display());
    assert!(output.status.success(), "{}", file.display());
    String::from_utf8(output.stdout).unwrap()
}

fn run(mut command: Command, file: &Path, goal: &str) -> String {
    printed(command.args(["-g", goal, "-g", "halt"]).arg(file).stdin(Stdio::null()).output().unwrap(), file)
}

fn expanded(file: &Path, folder: &Path) -> PathBuf {
    let reading = folder.join(file.file_name().unwrap());
    fs::write(&reading, printed(expand(file), file)).unwrap();
    reading
}

fn assert_prints(reading: &Path, goal: &str, expected: &str) {
    for command in [Some(pegboard()), swipl()].into_iter().flatten() {
        let place = format!("{} on {}", reading.display(), command.get_program().display());
        assert_eq!(run(command, reading, goal), expected, "{place}");
    }
}

fn expected(file: &Path) -> String {
    fs::read_to_string(file.with_extension("out")).unwrap()
}

#[test]
fn each_state_case_prints_the_same_when_expanded() {
    let (folder, mut cases) = (scratch("expand_cases"), files_under(&project("tests/cases/state"), "pl"));
    cases.retain(|case| !fs::read_to_string(case).unwrap().contains("% in place only"));
    assert!(!cases.is_empty());
    for case in cases {
        assert_prints(&expanded(&case, &folder), "main", &expected(&case));
    }
}

#[test]
fn the_puzzles_are_solved_and_drawn_the_same_when_expanded() {
    for (program, goal) in [("programs/triangle.pl", "show(0)"), ("programs/maze.pl", "show")] {
        let (program, folder) = (project(program), scratch("expand_puzzle"));
        assert_prints(&expanded(&program, &folder), goal, &run(pegboard(), &program, goal));
    }
}

#[test]
fn checks_clashing_names_and_directives_survive_expansion() {
    let folder = scratch("expand_corners");
    for name in ["checks", "clashes"] {
        let program = project(&format!("tests/command/expand/{name}.pl"));
        assert_eq!(run(pegboard(), &program, "main"), expected(&program));
        assert_prints(&expanded(&program, &folder), "main", &expected(&program));
    }
}

#[test]
fn a_file_that_is_loaded_is_printed_in_its_place() {
    let (folder, name) = (scratch("expand_loaded"), "top.pl");
    fs::write(folder.join("part.pl"), ":- mode incr(inout).\nincr(X) :- X := X + 1.\n").unwrap();
    fs::write(folder.join(name), ":- ensure_loaded(part).\nmain :- X := 1, incr(X), print(X).\n").unwrap();
    assert_prints(&expanded(&folder.join(name), &scratch("expand_alone")), "main", "2");
}

#[test]
fn modules_and_rules_of_each_kind_survive_expansion() {
    let (folder, program) = (scratch("expand_modules"), project("tests/cases/loading/state_across.pl"));
    expanded(&program.with_file_name("counters.prolog"), &folder);
    assert_prints(&expanded(&program, &folder), "main", &expected(&program));
}

#[test]
fn a_small_expansion_reads_well_and_runs_nothing() {
    let program = project("tests/command/expand/small.pl");
    assert_eq!(printed(expand(&program), &program), expected(&program));
}

#[test]
fn listing_shows_pair_forms_and_lifts_loops() {
    let program = project("tests/command/expand/listing.pl");
    assert_eq!(run(pegboard(), &program, "main"), expected(&program));
}

#[test]
fn a_file_with_errors_is_reported_and_not_printed() {
    let file = scratch("expand_errors").join("faulty.pl");
    let faults = [
        ("good.\nbad(one two).\n", "faulty.pl:2:9"),
        ("good.\np(X) :- X := 1.\n", "faulty.pl:2:3"),
        ("good.\n:- op(2000, xfx, big).\n", "faulty.pl:2:1"),
        ("good.\n:- consult(absent).\n", "there is no file absent"),
    ];
    for (text, message) in faults {
        fs::write(&file, text).unwrap();
        let Output { status, stdout, stderr } = expand(&file);
        assert_eq!((status.code(), stdout), (Some(1), Vec::new()), "{text}");
        assert!(String::from_utf8_lossy(&stderr).contains(message), "{text}");
    }
    assert_eq!(expand(&file.with_file_name("absent.pl")).status.code(), Some(1));
}

/// Checks that `main` prints the same in the first of some files and in its reading, which it gives.
fn survives(name: &str, files: &[(&str, &str)], expected: &str) -> String {
    let folder = scratch(name);
    files.iter().for_each(|(name, text)| fs::write(folder.join(name), text).unwrap());
    let program = folder.join(files[0].0);
    assert_eq!(run(pegboard(), &program, "main"), expected);
    let reading = expanded(&program, &scratch(&format!("{name}_alone")));
    assert_prints(&reading, "main", expected);
    fs::read_to_string(reading).unwrap()
}

#[test]
fn a_library_is_loaded_in_any_way() {
    let part = ("part.pl", ":- mode incr(inout).\nincr(X) :- X := X + 1.\n");
    for loads in [
        "ensure_loaded(library(clpfd)), consult(part)",
        "ensure_loaded([library(clpfd), part])",
        "[library(clpfd), '.'/part]",
        "load_files([part, library(clpfd)], [if(not_loaded)])",
    ] {
        let text = format!(":- {loads}.\nmain :- X #= 1 + 2, Y := X, incr(Y), print(Y).\n");
        survives("expand_library", &[("top.pl", &text), part], "4");
    }
}

#[test]
fn a_skipped_branch_is_left_as_it_is() {
    let text = ":- if(current_prolog_flag(bounded, true)).\nbad(one two).\np(X) :- X := 1.\n:- consult(absent).\n\
        :- if(true).\nq.\n:- endif.\n:- else.\nmain :- X := 1, X := X + 1, print(X).\n:- endif.\n";
    assert!(survives("expand_skipped", &[("top.pl", text)], "2").contains("bad(one two)."));
}

#[test]
fn each_branch_that_the_program_chooses_is_translated() {
    let text = "wanted(b).\n:- if(wanted(a)).\nmain :- X := 1, print(X).\n:- elif(wanted(b)).\n\
        main :- X := 0, for(I, 1, 3, X := X + I), print(X).\n:- else.\nmain.\n:- endif.\n";
    survives("expand_undecided", &[("top.pl", text)], "6");
}

#[test]
fn an_included_text_is_part_of_its_file_and_a_consulted_one_is_not() {
    let top = ":- module(top, [main/0]).\n:- mode incr(inout).\np(1).\n:- include(part).\n:- consult(other).\n\
        main :- X := 1, incr(X), findall(P, p(P), Ps), q(Q), print(X-Ps-Q-\"b\").\n";
    let part = "p(2).\nincr(X) :- X := X + 1.\n:- set_prolog_flag(double_quotes, atom).\n";
    let other = ":- set_prolog_flag(double_quotes, codes).\nq(\"a\").\n";
    let files = [("top.pl", top), ("part.pl", part), ("other.pl", other)];
    let reading = survives("expand_included", &files, "2-[1,2]-[97]-b");
    assert_eq!(reading.matches(":- set_prolog_flag(double_quotes, atom).").count(), 2);
}

#[test]
fn a_unit_of_tests_keeps_its_modes() {
    let program = project("tests/cases/loading/unit_modes.pl");
    let reading = expanded(&program, &scratch("expand_unit"));
    assert_eq!(run(pegboard(), &reading, "main"), expected(&program));
}

#[test]
fn what_loading_replaces_is_not_printed() {
    let top = ":- consult(part).\n:- consult(part).\nmain :- findall(P, ( p(P) ; c(P) ; r(1, P) ), All), print(All).\n";
    let part = ":- const c = 2.\np(1).\nr(_, R) => R = 3.\n";
    survives("expand_twice", &[("top.pl", top), ("part.pl", part)], "[1,2,3]");

    let folder = scratch("expand_replaced");
    fs::write(folder.join("top.pl"), "p(old).\n:- consult(part).\n").unwrap();
    fs::write(folder.join("part.pl"), "p(new).\n").unwrap();
    assert_eq!(expand(&folder.join("top.pl")).stdout, b"% :- consult(part).\np(new).\n");
}

#[test]
fn containers_are_printed_beside_names_that_clash_and_under_new_ones() {
    let text = ":- use_module(library(containers), [new_map/1, map_put/3 as put, map_get/3]).\n\
        map_size(_, own).\nkey_slot(mine).\n\
        main :- new_map(M), for(I, 1, 40, put(M, I, I - 1)), maplist(map_get(M), [1, 40], Values),\n\
        map_size(M, Size), key_slot(Slot), print(Values-Size-Slot).\n";
    let reading = survives("expand_containers", &[("top.pl", text)], "[1-1,40-1]-own-mine");
    assert!(!reading.contains("pqueue"));
}
