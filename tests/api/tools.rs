//! What the command is built on: checking, expanding, and the services of a REPL.

use std::fs;
use std::path::PathBuf;

use pegboard::{Engine, Error, ProgramPart};

use crate::common::{Capture, scratch};

fn folder_with(name: &str, files: &[(&str, &str)]) -> PathBuf {
    let folder = scratch(name);
    files.iter().for_each(|(name, text)| fs::write(folder.join(name), text).unwrap());
    folder
}

fn holds(engine: &mut Engine, goal: &str) -> bool {
    engine.query(goal).succeeds().unwrap()
}

fn messages<T>(outcome: Result<T, Error>) -> Vec<String> {
    let Err(Error::Load(found)) = outcome else { panic!("it was not refused") };
    found.iter().map(|it| it.message().to_owned()).collect()
}

#[test]
fn a_check_knows_the_engine_and_leaves_it_alone() {
    let text = ":- op(700, xfx, likes).\n:- assertz(ran).\np(X) :- price(_).\n";
    let (file, mut engine) = (folder_with("check_api", &[("a.pl", text)]).join("a.pl"), Engine::new());
    assert_eq!(messages(engine.check_files([&file])), ["singleton variable X", "unknown predicate price/1"]);
    engine.define("price", || Some(3)).unwrap();
    assert_eq!(engine.check_files([&file]).unwrap().len(), 1);
    assert!(holds(
        &mut engine,
        r"\+ current_op(_, _, likes), \+ current_predicate(p/1), \+ current_predicate(ran/0)"
    ));

    engine.consult_file(&file).unwrap();
    assert_eq!(engine.check_files([&file, &file]).unwrap().len(), 1);
    assert_eq!(
        messages(engine.check_files(["one", "two"])),
        ["there is no file one", "there is no file two"]
    );
}

#[test]
fn a_sandbox_expands_the_file_that_the_host_names_and_no_other() {
    let folder =
        folder_with("expand_api", &[("a.pl", "p(Y) :- X := 1, Y = X.\n"), ("b.pl", ":- include(a).\n")]);
    let mut engine = Engine::new();
    let text = engine.expand_file(folder.join("a.pl")).unwrap();
    assert!(!text.contains(":="));
    engine.consult_str("reading", &text).unwrap();
    assert!(holds(&mut engine, "p(1)"));
    assert!(messages(engine.expand_file(folder.join("b.pl")))[0].contains("has not allowed"));
}

#[test]
fn an_included_text_is_checked_with_its_file() {
    let top = ":- include(modes).\n:- dynamic seen/1.\nincr(X) :- X := X + 1.\n:- include(twice).\n:- include(twice).\n\
        :- mode late(in(integer)).\n";
    let modes = ":- mode incr(inout).\nlate(_).\n:- catch((call(late, x), fail), error(type_error(_, _), _), true).\n";
    let folder =
        folder_with("included_api", &[("top.pl", top), ("modes.pl", modes), ("twice.pl", "seen(1).\n")]);
    let mut engine = Engine::builder().allow_files(true).build();
    for _ in 0..2 {
        engine.consult_file(folder.join("top.pl")).unwrap();
        assert!(engine.diagnostics().is_empty());
        assert!(holds(&mut engine, "X := 1, incr(X), X == 2, findall(S, seen(S), [1, 1])"));
    }
    fs::write(folder.join("top.pl"), "other.\n").unwrap();
    engine.consult_file(folder.join("top.pl")).unwrap();
    assert!(holds(&mut engine, r"\+ seen(_)"));
}

#[test]
fn no_file_goes_into_a_module_of_the_library() {
    for text in [":- module('library(assoc)', []).", "'library(assoc)':empty_assoc(mine)."] {
        assert!(messages(Engine::new().consult_str("a", text))[0].starts_with("no permission"));
    }
}

#[test]
fn the_host_runs_the_goals_of_the_start_and_the_end() {
    let output = Capture::default();
    let mut engine = Engine::builder().output(output.clone()).build();
    assert!(engine.run_main_goal().is_none() && engine.run_halt_goal().is_none());
    let text = ":- initialization(write(a), main), at_halt(write(c)), at_halt((write(b), fail)).";
    engine.consult_str("a", text).unwrap();
    assert!(engine.run_main_goal().unwrap().unwrap());
    let outcomes: Vec<bool> = std::iter::from_fn(|| engine.run_halt_goal()).map(Result::unwrap).collect();
    assert_eq!((outcomes, output.text()), (vec![false, true], "abc".into()));
}

#[test]
fn a_quiet_engine_hides_information_in_either_dialect() {
    for (iso, quiet) in [(false, false), (false, true), (true, false), (true, true)] {
        let errors = Capture::default();
        let mut engine = Engine::builder().iso(iso).quiet(quiet).error_output(errors.clone()).build();
        assert!(holds(&mut engine, "print_message(informational, format(hello, []))"));
        assert_eq!(errors.text().is_empty(), quiet);
    }
    assert!(holds(&mut Engine::builder().quiet(true).build(), "current_prolog_flag(verbose, silent)"));
}

#[test]
fn a_repl_is_told_about_what_is_typed() {
    let mut engine = Engine::new();
    let found = engine.completions("X = 1, atom_len");
    let found: Vec<_> = found.iter().map(|it| (it.start, it.replacement.as_str())).collect();
    assert_eq!(found, [(7, "atom_length")]);
    let parts = ["likes(a, b).", "p :- q.", ":- p.", "length(a, b)."].map(|text| engine.meant_as(text));
    assert_eq!(parts, [Some(ProgramPart::Fact), Some(ProgramPart::Rule), Some(ProgramPart::Directive), None]);
    assert_eq!(engine.reset_debugger(), None);
    assert!(holds(&mut engine, "debug"));
    assert_eq!(engine.reset_debugger().as_deref(), Some("debug"));
}
