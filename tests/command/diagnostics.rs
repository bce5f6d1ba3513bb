//! Errors, warnings and `--check`, as the command shows them.

use std::fs;
use std::process::Stdio;

use crate::common::{files_under, project, scratch};

struct Outcome {
    status: i32,
    output: String,
    errors: String,
}

impl Outcome {
    /// Checks that standard error has these pieces, in this order.
    #[track_caller]
    fn reports(&self, pieces: &[&str]) -> &Outcome {
        pieces.iter().fold(self.errors.as_str(), |rest, piece| {
            rest.split_once(piece)
                .unwrap_or_else(|| panic!("no {piece:?} in its turn in:\n{}", self.errors))
                .1
        });
        assert!(!self.errors.contains('\x1b'));
        self
    }

    #[track_caller]
    fn is_silent(&self) {
        assert_eq!((self.status, self.output.as_str(), self.errors.as_str()), (0, "", ""));
    }
}

/// Runs the command on `main.pl`, beside a module in `shop.pl`.
fn run(program: &str, arguments: &[&str]) -> Outcome {
    let folder = scratch(&format!("diagnostics-{}", std::thread::current().name().unwrap()));
    fs::write(folder.join("main.pl"), program).unwrap();
    fs::write(folder.join("shop.pl"), ":- module(shop, [price/1]).\nprice(P) :- cost(P).\ncost(3).\n")
        .unwrap();
    fs::write(folder.join("lax.pl"), ":- style_check(-singleton).\nlax(X) :- missing.\n").unwrap();
    let mut command = crate::pegboard();
    let done =
        command.current_dir(folder).arg("main.pl").args(arguments).stdin(Stdio::null()).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Outcome { status: done.status.code().unwrap(), output: text(done.stdout), errors: text(done.stderr) }
}

fn load(program: &str) -> Outcome {
    run(program, &["-g", "halt"])
}

fn check(program: &str) -> Outcome {
    run(program, &["--check"])
}

#[test]
fn every_error_of_a_file_has_its_place_and_excerpt() {
    load("a(1 2).\nwrite(x).\n:- atom_length(_, _).\nb :- ).\n")
        .reports(&["syntax error", "main.pl:1:5", "a(1 2).", "write/1", "main.pl:2:1", "another name"])
        .reports(&["atom_length/2", "main.pl:3:1", "while running this", "syntax error", "main.pl:4:6"]);
}

#[test]
fn a_singleton_is_labelled_and_leaves_the_status() {
    let outcome = load("p(Total) :- q('Totl', Totl, Total).\nq(X, _Y, __Z).\n");
    outcome.reports(&[
        "warning: singleton variable Totl",
        "main.pl:1:23",
        "`Total`",
        "main.pl:2:3",
        "write `_X`",
    ]);
    assert_eq!((outcome.status, outcome.errors.matches("warning").count()), (0, 2));
}

#[test]
fn scattered_clauses_name_the_earlier_ones() {
    let outcome = load("a(1).\nb --> [].\na(2).\nb --> [x].\na(3).\n");
    outcome.reports(&["a/1 are not together", "main.pl:3:1", "main.pl:1", "discontiguous(a/1)", "b//0"]);
    assert_eq!((outcome.status, outcome.errors.matches("warning").count()), (0, 2));
}

#[test]
fn what_is_meant_draws_no_warning() {
    for declaration in ["dynamic a/1", "discontiguous a/1", "multifile a/1", "style_check(-discontiguous)"] {
        load(&format!(":- {declaration}.\na(1).\nb.\na(2).\n")).is_silent();
    }
    load("a(1).\n:- true.\na(2).\n").is_silent();
    load("term_expansion(pair(X), [a(X), b(X)]).\npair(1).\npair(2).\n").is_silent();
    load(":- if(fail).\na(X).\n:- endif.\n").is_silent();
}

#[test]
fn a_style_ends_with_its_file() {
    let outcome = load(":- consult(lax).\np(Y).\n:- style_check(-singleton).\nq(Z).\n");
    assert_eq!(outcome.reports(&["singleton variable Y"]).errors.matches("warning").count(), 1);
}

#[test]
fn an_unknown_predicate_comes_with_what_may_be_meant() {
    for (goal, hint) in [
        ("parnet(_, _)", "did you mean parent/2?"),
        ("lenght(_, _)", "did you mean length/2?"),
        ("sumlst(_, _)", "did you mean sumlist/2?"),
        ("findal(_, _, _)", "did you mean findall/3?"),
        ("parent(_)", "another number of arguments: parent/2"),
        ("cost(_)", "private to module shop"),
        ("phrase(blanks, [])", "use_module(library(dcg/basics))"),
        ("sequence(_, _, _, _)", "use_module(library(dcg/high_order))"),
        ("catch(parnet(_, _), E, print_message(error, E))", "did you mean parent/2?"),
    ] {
        run(":- use_module(shop).\nparent(a, b).\n", &["-g", goal]).reports(&["unknown predicate", hint]);
    }
}

#[test]
fn a_run_time_error_shows_its_goal_and_callers() {
    let program = "go(R) :- area(R, A), write(A).\narea(R, A) :-\n    A is pi * R * R.\nnext.\n";
    let trace = [
        "main.pl:3:5",
        "A is pi * R * R.",
        "in this goal",
        "help: arithmetic needs",
        "in area/2",
        "in go/1 at main.pl:1:10",
    ];
    assert!(!run(program, &["-g", "go(_)"]).reports(&["unbound"]).reports(&trace).errors.contains("next."));
    run(program, &["-g", "go(one)"]).reports(&["one/0", "this is an atom"]).reports(&trace);
    load(&format!("{program}:- go(_).\n")).reports(&["main.pl:5:1", ":- go(_)."]).reports(&trace);
    run("up(N) :- up(M), N is M + 1.\n", &["--stack-limit", "8m", "-g", "up(_)"])
        .reports(&["main.pl:1:10", "base case"]);
}

#[test]
fn errors_are_sentences() {
    for goal in ["sort(3, @<, [f(1)], _)", "throw(error(system_error, _))", "p(2)", "format('~d', [a])"] {
        let outcome = run("p(1) => true.\n", &["-g", goal]);
        assert!(!outcome.reports(&["error: "]).errors.contains("error("), "{}", outcome.errors);
    }
}

#[test]
fn check_finds_each_undefined_call_where_it_stands() {
    for (clause, culprit, column) in [
        ("p :- ( true -> \\+ no ; true ).", "no/0", 19),
        ("p :- foldl(no(1), [], 0, _).", "no/4", 12),
        ("p :- maplist([X]>>no(X), [], _).", "no/2", 19),
        ("p :- setof(X, Y^no(X, Y), _).", "no/2", 17),
        ("p --> [a], ( no | [] ).", "no/2", 14),
        ("p --> \"a\", { no }.", "no/0", 14),
        ("p :- phrase(([a], no), _).", "no/2", 19),
        ("p, no => true.", "no/0", 4),
        ("p :- for(I, 1, 3, no(I)).", "no/1", 19),
        ("p :- maplist(up, [1]). :- mode up(inout). up(N) :- N := 1.", "up/1", 14),
        (":- meta_predicate g(//). g(_). p :- g(([a], no)).", "no/2", 45),
        (":- meta_predicate g(0). :- dynamic g/1. p :- $, g(no).", "no/0", 51),
        ("p :- X = 0, g(no, X). :- mode g(in, inout). :- meta_predicate g(0, ?). g(_, _).", "no/0", 15),
        ("p :- while(fail, shop:(true, no)).", "shop:no/0", 30),
        ("p :- assertz((q(_), no => true)), q(1).", "no/0", 21),
        ("p --> \\+ call(no, 1).", "no/3", 15),
        ("p :- ( true | true ).", "('|')/2", 6),
        ("p :- shop:no.", "shop:no/0", 11),
        (":- initialization(no, main).", "no/0", 19),
    ] {
        let outcome = check(clause);
        outcome.reports(&[&format!("unknown predicate {culprit}"), &format!("main.pl:1:{column}]")]);
        assert_eq!((outcome.status, outcome.errors.matches("error").count()), (1, 1), "{}", outcome.errors);
    }
    check(":- ensure_loaded(lax).").reports(&["missing/0", "lax.pl:2:11"]);
}

#[test]
fn check_runs_nothing_and_knows_what_is_defined() {
    check(
        ":- use_module(shop), use_module(library(dcg/basics)), write(ran).
         :- op(700, xfx, likes).
         :- dynamic seen/1.
         :- initialization(main).
         :- if((write(ran), true)).
         a likes b.
         :- endif.
         :- if(current_op(_, _, absent)).
         old :- absent.
         :- endif.
         :- if(( not(true) *-> true ; once(user:fail) )).
         older :- absent.
         :- endif.
         :- mode bump(inout(integer)).
         bump(N) :- N := N + 1.
         main :- price(_), seen(_), assertz(count(1)), count(_), phrase(blanks, []), _ likes _,
             sum_list([], N), bump(N), call(bump, 1, _), halt(3).",
    )
    .is_silent();
    check(&format!(":- consult({:?}).", project("tests/cases/loading/state_across.pl"))).is_silent();
    for program in files_under(&project("programs"), "pl") {
        check(&fs::read_to_string(program).unwrap()).is_silent();
    }
}

#[test]
fn check_fails_for_errors_and_not_for_warnings() {
    assert_eq!(check("p(X).").reports(&["singleton"]).status, 0);
    assert_eq!(check("p(.").reports(&["syntax error"]).status, 1);
    assert_eq!(check(":- use_module(absent).").reports(&["no file absent", "main.pl:1:1"]).status, 1);
    assert_eq!(run("p.", &["--check", "absent"]).reports(&["no file absent"]).status, 1);
}

#[test]
fn an_operator_of_constraints_names_its_library() {
    for goal in ["X #= 1", "X in 1..2", "X #<==> 1"] {
        load(&format!("p(X) :- {goal}.")).reports(&["not an operator yet", "use_module(library(clpfd))"]);
    }
}

#[test]
fn a_clause_is_explained_with_the_operators_that_it_was_read_with() {
    let program = ":- op(700, xfx, likes).\n:- mode p(out).\np(Result) :- ann likes bob.\n:- op(0, xfx, likes).\nlikes(_, _).\n";
    for outcome in [load(program), check(program)] {
        outcome.reports(&["singleton", "error: Result is `out`", "main.pl:3:3"]);
    }
    let program = ":- op(700, xfx, likes).\np(Who) :- Who likes bob.\n:- op(0, xfx, likes).\n";
    assert_eq!(
        run(program, &["-g", "listing(p)", "-t", "halt"]).output,
        "p(Who) :-\n    likes(Who, bob).\n\n"
    );
}

#[test]
fn check_takes_directives_as_loading_does() {
    check(":- if(fail).\nbad(one two).\n:- absent.\n:- endif.\n").is_silent();
    check(":- ensure_loaded(library(clpfd)), user:op(700, xfx, likes).\np(X) :- X #= 1.\na likes b.\n")
        .is_silent();
    check(":- Name = likes, op(700, xfx, Name).\n:- [user].\n").is_silent();
    check(":- op(_, xfx, likes).").reports(&["unbound", "main.pl:1:1"]);
    check(":- type(readme).").reports(&["unknown predicate type/1"]);
}

#[test]
fn an_error_in_a_subscript_shows_it_with_the_index_and_the_size() {
    let program = "get(A, I) :-\n    print(A[I + 1]).\nset(I) :- A = array(1, 2), A[I] := 0, print(A).\n\
                   plain(I) :- new_array(2, 0, A), array_get(A, I, V), print(V).\n";
    for (goal, pieces) in [
        ("get(array(1, 2), 4)", &["A[I + 1]: ", "found 5", "size 2", "main.pl:2:11"][..]),
        ("get(none, 0)", &["A[I + 1]: ", "expected array", "main.pl:2:11"]),
        ("set(7)", &["A[I]: ", "found 7", "size 2", "main.pl:3:28"]),
        ("A = array(1), print(A[3])", &["found 3", "size 1"]),
    ] {
        assert!(!run(program, &["-g", goal]).reports(pieces).errors.contains("array_"), "{goal}");
    }
    run(program, &["-g", "plain(2)"]).reports(&["array_get/3: ", "found 2"]);
    run(program, &["-g", "array_set(array, 0, 1, _)"]).reports(&["array_set/4: ", "found 0"]);
}

#[test]
fn the_habits_of_other_languages_get_hints() {
    for (program, hint) in [
        ("main :- X := 0, X += 1, print(X).", "`X := X + 1`"),
        ("main :- for(I in 0..2, print(I)).", "`for(I, 0, 2, Goal)`"),
        (":- use_module(library(clpfd)).\nmain :- for(I in 0..2, print(I)).", "`for(I, 0, 2, Goal)`"),
        ("main :- for(I, 0, 2, print(I), nl).", "put brackets around"),
        ("main :- for(I, 0, 2, print(I), nl, nl).", "put brackets around"),
        ("main :- while(fail, nl, nl).", "put brackets around"),
    ] {
        let outcome = run(&format!("{program}\n:- initialization(main).\n"), &["-g", "halt"]);
        assert!(!outcome.reports(&[hint]).errors.contains("library("), "{}", outcome.errors);
    }
}
