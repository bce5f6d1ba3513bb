//! Named numbers and `break`: what loading says about them, and what they mean across modules.

use std::fs;

use crate::common::scratch;
use crate::pegboard;

/// What a command prints and what it complains of, in a folder with these files.
fn run(folder: &str, files: &[(&str, &str)], args: &[&str]) -> (String, String) {
    let folder = scratch(folder);
    files.iter().for_each(|(name, text)| fs::write(folder.join(name), text).unwrap());
    let output = pegboard().current_dir(folder).args(args).output().unwrap();
    (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
}

fn complaints(folder: &str, program: &str) -> String {
    run(folder, &[("a.pl", program)], &["--check", "a.pl"]).1
}

#[test]
fn a_break_that_does_not_end_a_pass_is_an_error() {
    let misplaced = [
        "for(I, 1, 3, ( break, print(I) ))",
        "for(I, 1, 3, ( ( I > 1 -> break ; true ), print(I) ))",
        "for(_, 1, 3, ( break -> true ; true ))",
        "for(_, 1, 3, \\+ break)",
        "for(_, 1, 3, forall(true, break))",
        "for(_, 1, 3, maplist([_]>>break, [1]))",
        "for(_, 1, 3, call_cleanup(true, break))",
        "for(_, 1, 3, while(break, true))",
    ];
    for body in misplaced {
        let said = complaints("misplaced_break", &format!("p :- {body}.\n"));
        assert!(said.contains("error: break is not the last goal"), "{body}: {said}");
    }
}

#[test]
fn break_is_known_only_inside_a_loop() {
    assert_eq!(complaints("break_inside", "p :- while(true, break).\n"), "");
    assert!(
        complaints("break_outside", "p :- while(fail, true), break.\n").contains("unknown predicate break/0")
    );
}

#[test]
fn a_built_in_evaluable_wins_over_a_constant_with_a_warning() {
    let files = [("a.pl", ":- const e = 7.\nmain :- X is floor(e), e(Y), print(X-Y).\n")];
    let (printed, said) = run("evaluable_constant", &files, &["-g", "main", "-g", "halt", "a.pl"]);
    assert_eq!(printed, "2-7");
    assert!(said.contains("warning: e is built into arithmetic"), "{said}");
}

#[test]
fn the_end_of_a_range_has_to_come_to_an_integer() {
    for (program, message) in [
        (":- type t = 0..size.\n", "there is no constant size"),
        (":- type t = 0..a.\n:- const a = b.\n:- const b = a.\n", "a does not come to an integer"),
        (":- const size = 2.5.\n:- type t = 0..size.\n", "size does not come to an integer"),
    ] {
        let said = complaints("range_ends", program);
        assert!(said.contains(message), "{program}: {said}");
    }
}

#[test]
fn a_constant_means_what_it_does_in_its_own_module_wherever_it_is_declared() {
    let module = ":- module(m, [f/1]).\n:- const side = 5.\n:- const twice = side * 2.\n\
                  :- mode f(in(0..side)).\nf(X) :- Y is X + side, writeln(Y).\n";
    let main = ":- use_module(m).\n:- mode g(in(0..limit)).\ng(_).\n\
                :- catch(g(limit + 1), error(E, _), writeln(E)), f(side + 1).\n\
                :- const limit = side * 2.\n:- const side = 2.\n";
    let args = ["-g", "X is side + twice, writeln(X)", "-g", "halt", "a.pl"];
    let outcome = run("module_constants", &[("m.pl", module), ("a.pl", main)], &args);
    assert_eq!(outcome, ("type_error(0..4,5)\n8\n12\n".into(), String::new()));
}
