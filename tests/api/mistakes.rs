//! The load-time checks of in-place state. In a program, «these marks» surround the culprit.

use std::fs;

use crate::common::{Capture, build, new_engine, project};
use pegboard::{Engine, Severity};

/// Stands after each program, so every use of these comes before its declaration.
const LIBRARY: &str = "
:- mode incr(inout(integer)), swap(inout, inout), look(in, in), at(in(hole)).
incr(X) :- X := X + 1.
swap(X, Y) :- T = X, X := Y, Y := T.
look(_, _).
at(_).
:- type hole = 0..14.
:- const primes : array(0..2, integer) = array(2, 3, 5).
";

/// A program, a part of its one message, and a part of the hint.
const ERRORS: &[(&str, &str, &str)] = &[
    ("p :- incr(«N»), print(N).", "N cannot have a value yet, but incr/1 needs one", "give N a value"),
    ("p(Y) :-\n  ( Y > 0\n  -> once(look(«N», N))\n  ; true ).", "N cannot have a value", "give N"),
    (":- incr(«N»).", "N cannot have a value", "give N"),
    ("p(X) :- X = «Grid»[0] + Grid[1].", "it is subscripted", "new_array(Size, 0, Grid)"),
    (":- mode p(in, out).\np(X, «Sum») :- S is X + 1, print(S).", "Sum is `out`", "give Sum a value"),
    ("p(X, [X|«T»]) :- \\+ T = [].\n:- mode p(in, out).", "T is `out`", "give T a value"),
    (":- mode p(out). p(«_»).", "is `out`", "symbolic"),
    ("p :- at(«15»).", "15 is outside its declared type, hole", "0..14"),
    (":- mode p(in(list(hole))). p([1, «a»]).", "a is outside", "0..14"),
    ("p :- at(«primes»).", "primes is outside", "primes(Value)"),
    ("p(X) :- X = primes[«3»].", "3 is outside", "0..2"),
    (":- mode p(inout(array(0..1))). p(A) :- A[0] := «2».", "2 is outside", "0..1"),
    (":- const c : array(hole) = array(1,\n «20»).", "20 is outside", "0..14"),
    (":- const c : array(hole) = «[1]».", "[1] is outside", "not as a list"),
    (":- const c : array(hole, atom) = «array(a)».", "is outside", "size is 1, and the type's is 15"),
    (":- const c = «array(_)». p(c(X)) :- X = c[0].", "has a variable", "whole value"),
    (":- const «mod» = 1.", "named like an operator", "mod[I]"),
    (":- const «write» = 1.", "write/1, which is built in", "another name"),
    (":- const c = 1. p(X) :- X = «board»[0] + board[1].", "no constant board", "variable Board"),
    (":- mode p(in(«int»), out(int)). p(X, X).", "there is no type int", "`integer`"),
    (":- type t = array(«1..3», atom).", "not a range from 0", "indexed from 0"),
    (":- type «t» = t.", "only names itself", "a type is"),
    (":- type «integer» = 0..9.", "is built in", "another name"),
    (":- type t = 1..«n». :- mode p(in(t)). p(1).", "there is no constant n", ":- const n"),
    (":- mode p(«+», inout). p(_, X) :- X := 1.", "+ is not a mode", "`inout`"),
    (":- mode p(inout(hole-hole), in). p(X, R) :- X := «R-1».", "evaluated to a number", "Term = R-1"),
    ("p(L) :- for(X, L, Z := X),\n ( L = [] -> print(«Z») ; write(Z) ).", "inside a loop", "Z := 0"),
    ("p(L) :- for(X, L, Z := X), for(Y, L, Z := «Z» + Y).", "inside a loop", "Z := 0"),
    ("p(L, S) :- for(X, L, Z := X), S = «Z».", "inside a loop", "Z := 0"),
    ("p(_, «N», M) :- incr(N), M := 1.", "p/3 has no mode", ":- mode p(symbolic,inout,out)."),
    ("p(L, «S») :- S := 0, for(X, L, S := S + X).", "p/2 has no mode", ":- mode p(in,out)."),
    ("p(N, «A», R) :- A[0] := N, R is N + 1.", "p/3 has no mode", ":- mode p(in,inout,out)."),
    ("p(«A», L) :- A[0] := 1, array_list(A, L).", "p/2 has no mode", ":- mode p(inout,out)."),
    ("p :- for(I, 0, 2, «print(I)», nl).", "the loop needs a number", "put brackets around"),
    ("p(L) :- for(X, L, «at(X)», nl).", "the goal at(X) stands", "put brackets around"),
    ("p :- S := 0, for(I, 0, 2, «S := I», print(S)).", "the loop needs a number", "put brackets around"),
    ("p(«X») :- X := 1. :- mode p(symbolic).", "is `symbolic`", "updates of X"),
    (":- mode p(inout). p([«X»|_]) :- X := 1.", "inside an `inout` pattern", "instead of X"),
    ("p(A, f(«A[0]»)).", "is in a head", "Value = A[0]"),
    ("p :- incr(«3»).", "3 cannot be updated", "State := 3"),
    ("p :- X = 1, swap(X, «X»).", "`inout` twice", "Copy := X"),
    ("p :- A = array(1), swap(A, «A[0]»).", "`inout` twice", "Copy := A[0]"),
    ("p :- «primes[0]» := 1.", "primes is a constant", "primes(Primes)"),
    (":- incr(«primes[0]»).", "primes is a constant", "primes(Primes)"),
    ("p :- «count» := 1.", "count cannot be assigned", "`Count`"),
    ("p(L) :- S := 0, maplist([X]>>(«S» := S + X), L).", "inside a lambda", "carries S"),
    (":- mode «p(in)». p(1, 2).", "p/1 is declared, but has no clauses", "number of arguments"),
    (":- mode «arg(inout, in)». arg(X, Y) :- X := Y.", "arg/3, which is built in", "another name"),
    (":- mode «p(inout)».\np(X) :- X := 1.\np(1, 2).", "also defined by hand", "p/2 of line 3"),
];

const WARNINGS: &[(&str, &str, &str)] = &[
    ("p(L) :- S = 0, forall(member(X, L), «S» := S + X), print(S).", "never read", "use `for`"),
    ("p(L) :- S := 0, ( member(X, L), «S» := X, fail ; true ), print(S).", "never read", "carry S"),
    ("p(L) :- S := 0, findall(X, (member(X, L), «S» := X), _), print(S).", "never read", "undoes"),
    ("p :- A = array(0), \\+ \\+ «A[0]» := 1, print(A).", "A[0] is never read", "carry A"),
    (":- mode p(inout). p(X) :- «X» := 1, fail.", "never read", "undoes"),
    ("p(M) :- for(Row, M, «Row[0]» := 9).", "Row[0] is never read", "loop over its indices"),
    ("p(N) :- X := N, print(X), «X» := X + 1.", "X is never read", "`inout` or `out`"),
    (":- mode p(in). p(A) :- A[0] := 1, «A[1]» := 2.", "A[1] is never read", "`inout` or `out`"),
    ("p(L) :- S := 0, foreach(member(X, L), «S» := S + X), print(S).", "never read", "argument of foreach/2"),
    ("p :- S := 0, catch(freeze(_, «S» := 1), _, true), print(S).", "never read", "argument of freeze/2"),
    ("p(L) :- for(X, L, Y is X * 2), print(«Y»).", "Y is bound only inside a loop", "Last := Y"),
    ("p(L, Z) :- for(X, L, Y is X * 2), Z is «Y» + 1.", "Y is bound only inside a loop", "Last := Y"),
    ("p(A) :- for(I, 0, 1, at(I)), V = A[«I»], print(V).", "I is bound only inside a loop", "Last := I"),
    ("p :- for(I, 0, 1, at(I)), at(«I»).", "I is bound only inside a loop", "Last := I"),
    (":- const c = 1. :- const «c» = 2.", "replaces an earlier", "only one"),
];

/// A program, and what it writes as it loads.
const CORRECT: &[(&str, &str)] = &[
    (":- X = c[0], print(X). :- const c = array(7). :- forall(c(A), print(A)).", "7array(7)"),
    ("p(X) :- X := X + 1. :- X = 1, p(X), print(X). :- mode p(inout).", "2"),
    ("type(X) :- print(X). mode(a). const. :- type(readme), const, print([mode-type]).", "readme[mode-type]"),
    (":- mode p(+, -), q(?, :). :- mode(r(+integer)). p(X, X).", ""),
    ("p(X) :- X := 1 + 2. :- true. X := Y :- X is Y. :- p(X), print(X).", "3"),
    ("p(X) :- for(X, _, _), while(X, _). for(a, b, c). while(a, b). :- p(X), print(X).", "a"),
    ("run(V := E, V-E). run(while(C, B), C-B). :- run(x := 1, R), print(R).", "x-1"),
    (":- X=[1], Y = -[2], writeq(X-Y), writeq(1..3).", "[1]- -[2]1..3"),
    ("p(I) :- for(I, 1, 2, (I := I * 5, print(I))), print(I). :- p(a).", "510a"),
    ("rule((q(A, X) :- X = A[0])).", ""),
    (
        ":- mode p(in, out). p(X, _) :- X < 0, fail, true. p(X, _) :- no(X). p(X, f(X, _)). no(X) :- throw(X).",
        "",
    ),
    (":- mode p(out). p(L) :- findall(X, member(X, [1]), L). p(L) :- catch(true, L, true).", ""),
    ("p(L) :- forall(member(H, L), at(H)), maplist([A, V]>>(V = A[0]), L, _), for(A-_, L, at(A)).", ""),
    ("p(L) :- for(X, L, (T := X, at(T))), for(X, L, (T = X, at(T))), T is 1, at(T).", ""),
    ("p(L) :- for(X, L, (T := X, at(T))), forall(member(T, L), print(T)).", ""),
    ("p(L) :- S := 0, forall(member(X, L), (S := S + X, S > 0)), findall(S, S := 1, _).", ""),
    (":- mode p(inout, in). p(X, Y) :- X := X + 1, ( Y > 0 -> fail ; true ).", ""),
    (":- mode p(in, out). p(N, S) :- S := 0, for(I, 1, N, S := S + I).", ""),
    ("p :- A = array(1, 2), swap(A[0], A[1]).", ""),
    (":- mode w(inout), w(inout, in). w(X) :- w(X, 1). w(X, N) :- X := X + N.", ""),
    (":- mode p(inout). :- dynamic p/1.", ""),
    ("p(N) :- X := 0, ( N > 0 -> X := 1 ; X := 2 ), print(X).", ""),
    ("p(A) :- B = A, catch(B[9] := 1, _, print(small)).", ""),
    ("p(A) :- for(I, 0, 1, at(I)), A[I] = 1, print(I).", ""),
    ("p(A, L) :- for(I, 0, 1, at(I)), findall(V, V = A[I], L), foreach(between(0, 1, I), A[I] > 0).", ""),
    ("p(L) :- for(X, L, Y = X), maplist([X]>>print(X), L), length(L, Y), print(Y).", ""),
    ("p(L, R) :- S := 0, aggregate_all(max(S), X, (member(X, L), S := X), R).", ""),
];

fn load(program: &str) -> (Engine, String) {
    let output = Capture::default();
    let mut engine = build(Engine::builder().partial_loads(true).output(output.clone()));
    _ = engine.consult_str("program.pl", program);
    (engine, output.text())
}

fn check_reports(table: &[(&str, &str, &str)], severity: Severity) {
    for &(marked, message, hint) in table {
        let [before, culprit, after] = marked.split(['«', '»']).collect::<Vec<_>>()[..] else {
            panic!("{marked}")
        };
        let (engine, _) = load(&format!("{before}{culprit}{after}{LIBRARY}"));
        let (span, line) = (before.len()..before.len() + culprit.len(), before.split('\n').count());
        let found = match engine.diagnostics() {
            [found] => found,
            // To appear only once may be the very mistake.
            [lone, found] if lone.span() == span && lone.message().starts_with("singleton") => found,
            all => panic!("{marked}: {all:?}"),
        };
        assert_eq!((found.severity(), found.line(), found.span()), (severity, line, span), "{marked}");
        assert!(found.message().contains(message) && found.label().is_some(), "{marked}: {found}");
        assert!(found.hint().unwrap().contains(hint), "{marked}: {:?}", found.hint());
    }
}

#[test]
fn each_error_is_reported_once_at_its_culprit() {
    check_reports(ERRORS, Severity::Error);
}

#[test]
fn each_warning_is_reported_once_at_its_culprit() {
    check_reports(WARNINGS, Severity::Warning);
}

#[test]
fn a_correct_program_gets_no_report() {
    for &(program, expected) in CORRECT {
        let (engine, output) = load(&format!("{program}{LIBRARY}"));
        assert!(engine.diagnostics().is_empty(), "{program}: {:?}", engine.diagnostics());
        assert_eq!(output, expected, "{program}");
    }
}

#[test]
fn only_a_clause_with_an_error_is_left_out() {
    let (mut engine, output) = load(
        "p(1). p(2) :- _ = A[0], A = a. p(3) :- \\+ \\+ X := 1, X = 0.
         :- forall(p(X), print(X)).
         p(X) :- X := 4. p(5).
         :- mode p(symbolic).",
    );
    assert_eq!((&*output, engine.diagnostics().len()), ("13", 3));
    assert!(engine.query("findall(X, p(X), [1, 3, 5])").succeeds().unwrap());
}

#[test]
fn loading_a_file_again_replaces_its_declarations() {
    let mut engine = new_engine();
    let moded = ":- type t = 0..9. :- const c = array(1). :- mode p(inout(t)). p(X) :- X := X + c[0].";
    for (program, goal) in [
        (moded, "p(1, 2)"),
        (moded, "findall(X, p(1, X), [2]), findall(C, c(C), [_])"),
        (&moded.replace("(1)", "(2)").replace('9', "99"), "p(50, 52)"),
        ("p(a). p(b, c).", "p(X), X == a, p(b, c)"),
        (moded, "X = 1, p(X), X == 2"),
    ] {
        engine.consult_str("program.pl", program).unwrap();
        assert!(engine.diagnostics().is_empty() && engine.query(goal).succeeds().unwrap(), "{program}");
    }
    let error =
        engine.consult_str("program.pl", ":- mode q(in(t)). q(X) :- X = c[0].").unwrap_err().to_string();
    assert!(error.contains("no type t") && error.contains("no constant c"), "{error}");
}

#[test]
fn an_error_in_a_query_says_what_to_do() {
    let (mut engine, _) = load(LIBRARY);
    for (query, message) in [
        ("call(incr, 1)", "calls the pair form, incr/2"),
        ("Goal = (X := 1), Goal", "call the pair form"),
        ("incr(3)", "3 cannot be updated, but this argument of incr/1 is `inout` (name it first"),
        ("for(I, 1, 3, Last := I), print(Last)", "`Last := 0`"),
        ("X = a, incr(X)", "incr/1: type error: expected integer, found a (argument 1)"),
        ("for(I, 0, 2, print(I), nl)", "put brackets around"),
        ("mode(p(input))", "a declaration looks like"),
    ] {
        let error = engine.query(query).succeeds().unwrap_err().to_string();
        assert!(error.contains(message) && !error.contains("uncaught"), "{query}: {error}");
    }
}

/// Each `prolog` block that has `% ?-` lines is a whole program, and each such line a query that succeeds.
#[test]
fn the_examples_in_the_docs_load_and_run() {
    for page in ["docs/state.md", "docs/state-rules.md", "README.md"] {
        let text = fs::read_to_string(project(page)).unwrap();
        assert!(text.contains("\n% ?-"));
        let blocks = text.split("```prolog").skip(1).filter_map(|rest| rest.split("```").next());
        for example in blocks.filter(|block| block.contains("\n% ?-")) {
            let (mut engine, _) = load(example);
            assert!(engine.diagnostics().is_empty(), "{example}: {:?}", engine.diagnostics());
            for query in example.lines().filter_map(|line| line.strip_prefix("% ?-")) {
                assert!(engine.query(query).succeeds().unwrap(), "{query}");
            }
        }
    }
}
