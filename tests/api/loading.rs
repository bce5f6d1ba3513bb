//! Loads that are all or nothing, and what the host may add to a program.

use std::time::Duration;

use crate::common::{Capture, build, new_engine};
use pegboard::{Engine, Error, Limit, Limits};

const POLICY: &str = "allow(U) :- \\+ deny(U).\ndeny(mallory).\ndeny(eve).";

fn holds(engine: &mut Engine, goal: &str) -> bool {
    engine.query(goal).succeeds().unwrap_or_else(|error| panic!("{goal}: {error}"))
}

#[test]
fn a_text_with_an_error_changes_nothing() -> Result<(), Error> {
    let changes = ":- op(700, xfx, ===>).  :- op(0, yfx, mod).  :- set_prolog_flag(occurs_check, true).
        :- set_prolog_flag(unknown, fail).  :- set_prolog_flag(float_zero_div, infinity).
        :- set_prolog_flag(stack_limit, 50_000_000).  :- create_prolog_flag(mine, 1, []).
        :- retract(seen(_)), assertz(seen(new)), flag(count, _, 5).  :- dynamic fresh/1.  :- det(deny/1).
        :- const size = array(9).  :- type small = 0..1.  :- use_module(library(clpfd)).
        :- initialization(write(started)).  :- garbage_collect.
        allow(_).";
    let before = "\\+ allow(mallory), allow(ann), findall(X, seen(X), [old]), \\+ current_op(_, _, ===>),
        current_op(400, yfx, mod), \\+ current_op(_, _, #=), C = f(C), \\+ current_prolog_flag(mine, _),
        catch((nothing, fail), error(existence_error(_, _), _), true), \\+ current_predicate(fresh/1),
        catch((_ is 1 / 0.0, fail), error(evaluation_error(_), _), true), flag(count, 0, 0), first(1), small(5),
        current_prolog_flag(stack_limit, 1073741824), findall(Y, reached(Y), [old])";
    let declared = format!(
        "{POLICY}\n:- const size = array(1).  first(X) :- X = size[0].
        :- type small = 0..9.  :- mode small(in(small)).  small(_)."
    );
    for (ending, is_expected) in [
        ("deny(mallory.", (|error| matches!(error, Error::Load(_))) as fn(&Error) -> bool),
        (":- X is foo + 1, write(X).", |error| matches!(error, Error::Load(_))),
        ("user:message_hook(_, _, _).  atom_length(a, b).", |error| matches!(error, Error::Load(_))),
        (":- reached(_), repeat, fail.", |error| matches!(error, Error::Limit(Limit::Inferences))),
        (":- halt(3).", |error| matches!(error, Error::Halt(3))),
        (":- abort.", |error| matches!(error, Error::Exception { .. })),
    ] {
        let output = Capture::default();
        let mut engine = build(Engine::builder().output(output.clone()));
        engine.set_limits(Limits::default().inferences(300_000).time(Duration::from_secs(600)));
        engine.consult_str(
            "data.pl",
            ":- dynamic seen/1.  seen(old).  :- table reached/1.  reached(X) :- seen(X).",
        )?;
        engine.consult_str("policy.pl", &declared)?;
        let error = engine.consult_str("policy.pl", &format!("{changes}\n{ending}")).unwrap_err();
        assert!(is_expected(&error), "{ending}: {error}");
        assert!(holds(&mut engine, "garbage_collect") && holds(&mut engine, before), "{ending}");
        assert_eq!(output.text(), "", "{ending}");
    }
    Ok(())
}

#[test]
fn a_module_that_did_not_load_can_be_loaded_later() -> Result<(), Error> {
    let mut engine = new_engine();
    assert!(engine.consult_str("first.pl", ":- module(m, [p/1]).  p(1).  p(").is_err());
    assert!(!holds(&mut engine, "current_module(m) ; source_file(_)"));
    engine.consult_str("second.pl", ":- module(m, [p/1]).  :- const k = array(2).  p(X) :- X = k[0].")?;
    assert!(holds(&mut engine, "p(2)"));
    Ok(())
}

#[test]
fn an_error_in_an_initialization_goes_back_too() {
    let output = Capture::default();
    let mut engine = build(Engine::builder().output(output.clone()));
    let text = "p.  :- initialization(write(a)).  :- initialization(throw(x)).  :- initialization(write(b)).";
    assert!(matches!(engine.consult_str("p.pl", text), Err(Error::Load(_))));
    assert!(!holds(&mut engine, "current_predicate(p/0)"));
    assert_eq!(output.text(), "a");
}

#[test]
fn partial_loads_and_consult_keep_what_they_can() {
    let text = "p(1).  p(2.\np(3).  :- initialization(assertz(started)).";
    let mut engine = build(Engine::builder().partial_loads(true));
    assert!(matches!(engine.consult_str("p.pl", text), Err(Error::Load(_))));
    assert!(holds(&mut engine, "findall(X, p(X), [1, 3]), started"));

    let mut engine = new_engine();
    let query =
        engine.query("open_string(Text, In), load_files(p, [stream(In)]), findall(X, p(X), [1, 3]), started");
    assert!(query.bind("Text", text).succeeds().unwrap());
}

#[test]
fn loading_again_keeps_each_clause_in_its_place() -> Result<(), Error> {
    let mut engine = new_engine();
    let part = |items: &str| {
        items.split(' ').fold(String::from(":- multifile p/2."), |all, it| format!("{all}\np(k, {it})."))
    };
    for (name, items) in [("a", "a1 a2"), ("b", "b1"), ("c", "c1 c2 c3 c4 c5 c6 c7 c8 c9")] {
        engine.consult_str(name, &part(items))?;
    }
    let reference: pegboard::Term =
        engine.query("clause(p(k, c1), true, R)").first()?.expect("a clause").get("R")?;
    let mut check = |name, items: &str, expected: &str| {
        engine.consult_str(name, &part(items))?;
        for key in ["k", "_"] {
            assert!(
                holds(&mut engine, &format!("findall(X, p({key}, X), All), append([{expected}], _, All)")),
                "{expected}"
            );
        }
        engine.query("clause(p(k, c1), true, R)").bind("R", &reference).succeeds()
    };
    assert!(check("b", "b2 b3", "a1, a2, b2, b3, c1")?);
    assert!(check("a", "a3", "a3, b2, b3, c1")?);
    assert!(check("b", "b4", "a3, b4, c1, c2")?);

    let text = ":- dynamic quota/2.  quota(root, 0).  :- once(quota(root, Q)), Q == 0.";
    engine.consult_str("quota.pl", text)?;
    engine.add_facts("quota", [("root", 100)])?;
    engine.consult_str("quota.pl", text)?;
    assert!(engine.diagnostics().is_empty() && holds(&mut engine, "findall(Q, quota(root, Q), [0, 100])"));
    Ok(())
}

#[test]
fn the_host_hides_nothing_that_a_rule_may_call() -> Result<(), Error> {
    for (rules, is_refused) in [
        ("allow(U) :- \\+ member(U, [eve]).", true),
        ("allow(U) :- forall(role(U, R), member(R, [staff])).", true),
        ("allow(U) :- maplist(member(U), [[ann]]).", true),
        ("allow(U) :- foldl(call, [member], U, [ann]).", true),
        ("allow(U) :- test(T), call(T, U, [ann]).  test(member).", true),
        (":- module(m, [allow/1]).  allow(U) :- member(U, [ann]).", true),
        ("allow(U) :- role(U, member).  role(ann, member).", false),
        (":- module(m, [allow/1]).  :- use_module(library(lists)).  allow(U) :- member(U, [ann]).", false),
        ("allow(U) :- last([ann], U).", false),
    ] {
        let mut engine = new_engine();
        engine.consult_str("policy.pl", rules)?;
        assert_eq!(engine.fork().add_facts("member", [("ann", "staff")]).is_err(), is_refused, "{rules}");
        assert_eq!(engine.define("member", |_: String, _: String| true).is_err(), is_refused, "{rules}");
    }
    let mut engine = new_engine();
    engine.consult_str("next.pl", ":- dynamic member/2.  next(X, Y) :- succ(X, Y), member(X, staff).")?;
    engine.add_facts("member", [(1, "staff")])?;
    assert!(engine.define("succ", |n: i64| Some(n)).is_err() && holds(&mut engine, "next(1, 2)"));
    Ok(())
}

#[test]
fn a_program_may_raise_its_memory_limit_only_as_far_as_the_host_allows() {
    let raise = "set_prolog_flag(stack_limit, 64_000_000), numlist(1, 1_000_000, _)";
    let builder = Engine::builder().stack_limit(4 << 20);
    let refusal = builder.clone().build().query(raise).succeeds().unwrap_err();
    assert!(refusal.to_string().contains("the host allows 4194304 bytes"), "{refusal}");
    assert!(holds(&mut builder.stack_ceiling(64_000_000).build(), raise));
}

#[test]
fn types_and_constants_belong_to_their_module() -> Result<(), Error> {
    let module = |name: &str, size: u8| {
        format!(
            ":- module({name}, [{name}/2]).  :- type cell = 0..{size}.  :- const data = array({size}).
             :- mode {name}(in(cell), out).  {name}(_, X) :- X = data[0]."
        )
    };
    let user =
        ":- mode mine(in(cell), out).  mine(_, X) :- X = data[0].  :- mode typed(in(cell)).  typed(_).";
    let mut engine = new_engine();
    engine.consult_str("small.pl", &module("small", 1))?;
    engine.consult_str("early.pl", user)?;
    assert!(holds(&mut engine, "mine(1, 1), clause(mine(_, X), Body), Body, X == 1"));

    engine.consult_str("large.pl", &module("large", 9))?;
    assert!(holds(
        &mut engine,
        "small(1, 1), large(9, 9), N = 9, catch((small(N, _), fail), error(type_error(_, _), _), true)"
    ));
    let errors = [
        engine.query("mine(1, _)").succeeds().unwrap_err(),
        engine.query("typed(1)").succeeds().unwrap_err(),
        engine.consult_str("late.pl", "late(X) :- X = data[0].").unwrap_err(),
        engine.consult_str("late.pl", ":- mode late(in(cell)).  late(_).").unwrap_err(),
    ];
    for error in errors {
        assert!(error.to_string().contains("is declared in both the modules small and large"), "{error}");
    }
    Ok(())
}

#[test]
fn a_text_that_the_host_has_loaded_is_found_by_its_name_or_its_module() -> Result<(), Error> {
    let mut engine = Engine::new();
    engine.consult_str("lib/people.pl", ":- module(staff, [admin/1, guest/1]).\nadmin(ann). guest(bob).")?;
    for (number, import) in
        ["use_module('../lib/people')", "use_module(lib/people)", "use_module(staff, [admin/1])"]
            .iter()
            .enumerate()
    {
        let text = format!(
            ":- module(m{number}, []).\n:- {import}.\n:- predicate_property(admin(_), imported_from(staff))."
        );
        engine.consult_str(&format!("app/m{number}.pl"), &text)?;
        assert!(engine.diagnostics().is_empty(), "{import}");
    }
    for goal in ["use_module(people)", "consult('lib/people.pl')", "include(staff)"] {
        assert!(engine.query(goal).succeeds().unwrap_err().to_string().contains("not allowed"), "{goal}");
    }
    Ok(())
}
