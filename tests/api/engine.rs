//! Engines, queries and terms, through the public interface.

use std::io::{self, Write};
use std::{fs, thread};

use crate::common::{Capture, build, new_engine, scratch};
use pegboard::{Array, Engine, Error, FromTerm, IntoTerm, Kind, Severity, Step, Term};

fn value_of<T: FromTerm>(goal: &str) -> Result<T, Error> {
    new_engine().query(goal).first()?.expect("an answer").get("X")
}

fn captured() -> (Engine, Capture) {
    let output = Capture::default();
    (build(Engine::builder().output(output.clone())), output)
}

fn on_a_small_stack(work: fn()) {
    thread::Builder::new().stack_size(256 << 10).spawn(work).unwrap().join().unwrap();
}

#[test]
fn values_go_in_and_come_back() {
    fn check<T: IntoTerm + FromTerm + Clone + PartialEq + std::fmt::Debug>(value: T, text: &str) {
        let mut engine = new_engine();
        let answer = engine.query(&format!("X == ({text})")).bind("X", &value).first().unwrap();
        assert_eq!(answer.expect(text).get::<T>("X").unwrap(), value);
    }
    check(i64::MIN, "-9223372036854775808");
    check(u128::MAX, "340282366920938463463374607431768211455");
    check(1.5, "1.5");
    check(true, "true");
    check(String::from("it's é"), "'it''s é'");
    check(vec![vec![1], vec![]], "[[1], []]");
    check(Array(vec![1, 2]), "array(1, 2)");
    check(Array(Vec::<u8>::new()), "array");
    check((1, 2), "1-2");
    check((1, false, vec![(2, 3)], 4), "1, false, [2-3], 4");
    check(Term::string("tea"), "\"tea\"");
}

#[test]
fn a_value_that_does_not_fit_names_its_variable() {
    let message = value_of::<Vec<u8>>("X = [1, 300]").unwrap_err().to_string();
    assert_eq!(message, "in X: expected u8, found 300");
    for goal in ["X = [1|_]", "X = [1|X]", "X = f(1)", "X = _"] {
        assert!(matches!(value_of::<Vec<u8>>(goal), Err(Error::Conversion { .. })), "{goal}");
    }
    assert!(matches!(value_of::<f32>("X = 1.0e300"), Err(Error::Conversion { .. })));
    assert!(matches!(value_of::<u8>("Y = 1"), Err(Error::UnknownVariable(name)) if name == "X"));
}

#[test]
fn variables_in_a_bound_value_are_its_own() -> Result<(), Error> {
    let (mut engine, term) = (new_engine(), "f(A, A, _, _)".parse::<Term>()?);
    assert!(engine.query("T = f(1, B, 2, 3), B == 1, var(A)").bind("T", &term).succeeds()?);
    assert!(
        engine.query("T = f(1, _, _, _), U = f(2, _, _, _)").bind("T", &term).bind("U", &term).succeeds()?
    );
    Ok(())
}

#[test]
fn terms_can_be_inspected() -> Result<(), Error> {
    let term: Term = "f(X, 1, 2.0, a, \"s\", [b]).".parse()?;
    let kinds = [Kind::Variable, Kind::Integer, Kind::Float, Kind::Atom, Kind::String, Kind::Compound];
    assert_eq!(term.args().map(|arg| arg.kind()).collect::<Vec<_>>(), kinds);
    assert_eq!((term.name(), term.arg(0), term.arg(6)), (Some("f"), Some(Term::variable("X")), None));
    assert_eq!(Term::compound("g", term.args().skip(4)).to_string(), "g(\"s\",[b])");
    assert_ne!(term, "f(X, 1, 2, a, \"s\", [b])".parse()?);
    assert!(matches!("f(".parse::<Term>(), Err(Error::Syntax(_))));
    Ok(())
}

#[test]
fn deep_terms_need_no_stack() {
    on_a_small_stack(|| {
        let deep = (0..200_000).fold(Term::atom("z"), |term, n| Term::compound("s", [n.into_term(), term]));
        let answer = new_engine().query("X = Y").bind("Y", &deep).first().unwrap().unwrap();
        assert!(answer.get::<Term>("X").unwrap() == deep);
        assert!(deep.to_string().parse::<Term>().unwrap() == deep);
    });
}

#[test]
fn cyclic_and_shared_terms_stay_small() {
    on_a_small_stack(|| {
        let cycle: Term = value_of("X = f(X)").unwrap();
        assert_eq!(cycle, value_of("X = f(f(X))").unwrap());
        assert_eq!(cycle.to_string(), "@(S_1,[S_1=f(S_1)])");
        assert!(new_engine().query("X = f(Y), X == Y").bind("X", cycle).succeeds().unwrap());

        let shared = (0..100).fold(Term::atom("leaf"), |term, _| Term::compound("f", [term.clone(), term]));
        let answer = new_engine().query("X = f(Y, Y)").bind("X", &shared).first().unwrap().unwrap();
        assert!(Some(answer.get("Y").unwrap()) == shared.arg(0));
        assert!(shared.to_string().ends_with("..."));
    });
}

#[test]
fn answers_say_whether_a_choice_is_left() -> Result<(), Error> {
    let mut engine = new_engine();
    let mut answers = engine.query("(X = 1 ; X = 2), Y = a").answers();
    for (x, more) in [("X=1", true), ("X=2", false)] {
        let answer = answers.next().unwrap()?;
        let bindings: Vec<_> = answer.bindings().map(|(name, value)| format!("{name}={value}")).collect();
        assert_eq!((bindings, answers.may_have_more()), (vec![x.into(), "Y=a".into()], more));
    }
    assert_eq!(answers.step(10)?, Step::Done);
    Ok(())
}

#[test]
fn answers_have_the_goals_that_are_left_over() -> Result<(), Error> {
    let mut engine = new_engine();
    let hooks = "range:attribute_goals(X) --> { get_attr(X, range, R) }, [in(X, R)].
                 broken:attribute_goals(_) --> { throw(oops) }.";
    engine.consult_str("hooks.pl", hooks)?;
    for (query, expected) in [
        ("X = f(_)", "f(_G1)"),
        ("dif(X, a), X = b", "b"),
        ("put_attr(X, range, 1), del_attr(X, range)", "_G1"),
        ("X = f(A, B), dif(B, A)", "f(_G1,_G2) dif(_G2,_G1)"),
        ("freeze(X, Y = 1)", "_G1 freeze(_G1,user:(_G2=1))"),
        ("when(ground(X+Y), fail)", "_G1 when(ground(_G1+_G2),user:fail)"),
        ("put_attr(X, range, 1-9)", "_G1 in(_G1,1-9)"),
        ("clpfd:(#>(X, 3))", "_G1 clpfd:in(_G1,4..sup)"),
        ("put_attr(X, plain, 1)", "_G1 put_attr(_G1,plain,1)"),
    ] {
        let answer = engine.query(query).first()?.unwrap();
        let terms = [&[answer.get::<Term>("X")?], answer.goals()].concat();
        assert_eq!(terms.iter().map(Term::to_string).collect::<Vec<_>>().join(" "), expected);
    }

    let answers = engine.query("dif(X, a), member(X, [_, a, b, _])").answers();
    let counts = answers.map(|answer| Ok(answer?.goals().len())).collect::<Result<Vec<_>, Error>>()?;
    assert_eq!(counts, [1, 0, 1]);

    let mut answers =
        engine.query("call_cleanup((put_attr(X, broken, 1) ; true), assertz(cleaned))").answers();
    assert!(matches!(answers.next(), Some(Err(Error::Exception { ball, .. })) if ball == Term::atom("oops")));
    assert!(answers.next().is_none());
    drop(answers);
    assert!(engine.query("cleaned").succeeds()?);
    Ok(())
}

#[test]
fn a_query_in_small_steps_gives_the_same_answer() -> Result<(), Error> {
    let mut engine = new_engine();
    engine.consult_str("sum.pl", "sum(0, 0) :- !.\nsum(N, S) :- M is N - 1, sum(M, T), S is T + N.")?;
    let (mut answers, mut pauses) = (engine.query("sum(1000, S)").answers(), 0);
    let last = loop {
        match answers.step(10)? {
            Step::Paused => pauses += 1,
            step => break step,
        }
    };
    assert!(matches!(last, Step::Answer(answer) if answer.get::<i64>("S")? == 500_500));
    assert!(pauses >= 50, "{pauses}");
    Ok(())
}

#[test]
fn cleanup_runs_however_a_query_is_given_up() -> Result<(), Error> {
    let (mut engine, output) = captured();
    engine.query("call_cleanup(repeat, write(dropped))").answers().next().unwrap()?;
    assert_eq!(output.text(), "dropped");

    let stop = engine.interrupter();
    let mut answers = engine.query("call_cleanup((repeat, fail), write(' stopped'))").answers();
    assert_eq!(answers.step(1000)?, Step::Paused);
    stop.interrupt();
    assert!(matches!(answers.next(), Some(Err(Error::Interrupted))));
    assert_eq!((answers.count(), &*output.text()), (0, "dropped stopped"));

    assert!(matches!(
        engine.query("call_cleanup(repeat, throw(late))").first(),
        Err(Error::Exception { .. })
    ));
    stop.interrupt();
    assert!(engine.query("once(between(1, 3, _))").succeeds()?);
    Ok(())
}

#[test]
fn a_load_that_was_cut_short_leaves_nothing_behind() -> Result<(), Error> {
    let file = scratch("cut_short").join("halts.pl");
    fs::write(&file, ":- halt(3).").unwrap();
    let mut engine = new_engine();
    for _ in 0..2 {
        assert!(matches!(engine.consult_file(&file), Err(Error::Halt(3))));
    }
    assert!(engine.query("initialization(X = 1), X == 1").succeeds()?);
    Ok(())
}

#[test]
fn a_partial_load_gives_every_diagnostic_and_keeps_the_rest() -> Result<(), Error> {
    let mut engine = build(Engine::builder().partial_loads(true));
    let Err(Error::Load(all)) = engine.consult_str("a.pl", "a b.\n:- fail.\nok.\n  c d.") else { panic!() };
    let places: Vec<_> = all.iter().map(|d| (d.severity(), d.line(), d.column())).collect();
    assert_eq!(places, [(Severity::Error, 1, 3), (Severity::Warning, 2, 1), (Severity::Error, 4, 5)]);
    assert!(engine.query("ok").succeeds()?);

    engine.consult_str("b.pl", ":- fail.")?;
    assert_eq!(engine.diagnostics()[0].to_string(), "b.pl:1:1: warning: the goal fail failed");
    Ok(())
}

#[test]
fn a_listener_hears_of_errors_in_order_with_the_output() {
    let output = Capture::default();
    let log = output.clone();
    let builder = Engine::builder().on_diagnostic(move |d| write!(log.clone(), "<{}>", d.line()).unwrap());
    let text = ":- write(a).\nx y.\n:- write(b), flush_output.\n:- initialization(write(c)).\nx y.";
    assert!(
        builder.partial_loads(true).output(output.clone()).build().consult_str("order.pl", text).is_err()
    );
    assert_eq!(output.text(), "a<2>b<5>c");
}

#[test]
fn only_the_host_loads_files_in_a_sandbox() -> Result<(), Error> {
    let file = scratch("sandbox").join("fact.pl");
    fs::write(&file, "fact.").unwrap();
    let consult =
        |mut engine: Engine| engine.query("consult(F), fact").bind("F", file.to_str().unwrap()).succeeds();
    assert!(consult(new_engine()).unwrap_err().to_string().contains("no permission"));
    assert!(consult(new_engine().fork()).is_err());
    assert!(consult(build(Engine::builder().allow_files(true)))?);
    new_engine().consult_file(&file)
}

#[test]
fn a_failed_flush_is_an_error() {
    let mut engine = build(Engine::builder().output(io::Cursor::new([0; 2])));
    assert!(matches!(engine.query("write(hello)").succeeds(), Err(Error::Output(_))));
    assert!(engine.query("true").succeeds().unwrap());
}

#[test]
fn the_stack_limit_is_an_error_that_the_engine_survives() -> Result<(), Error> {
    let mut engine = Engine::builder().stack_limit(8 << 20).build();
    engine.consult_str("deep.pl", "deep :- deep, deep.")?;
    assert!(engine.query("deep").succeeds().unwrap_err().to_string().contains("out of memory"));
    assert!(engine.query("catch(deep, error(resource_error(_), _), true)").succeeds()?);
    let too_big = engine.query("X = X").bind("X", Term::string(&"x".repeat(9 << 20))).succeeds();
    assert!(matches!(too_big, Err(Error::Exception { .. })));
    Ok(())
}

#[test]
fn a_fork_runs_on_another_thread_with_its_own_changes() -> Result<(), Error> {
    let (mut base, output) = captured();
    base.consult_str("stock.pl", ":- dynamic stock/1.\nstock(tea).")?;
    let mut fork = base.fork();
    assert!(thread::spawn(move || fork.query("retract(stock(X)), write(X)").succeeds()).join().unwrap()?);
    assert!(base.query("stock(tea)").succeeds()?);
    assert_eq!(output.text(), "tea");
    Ok(())
}

#[test]
fn input_and_environment_come_only_from_the_host() {
    let read = "read_line_to_string(user_input, Line)";
    let mut engine = build(Engine::builder().input(&b"first\r\nsecond"[..]).allow_environment(true));
    for expected in ["first", "second", "end_of_file"] {
        assert_eq!(engine.query(read).first().unwrap().unwrap().get::<String>("Line").unwrap(), expected);
    }
    let name = engine.query("getenv('CARGO_PKG_NAME', Name)").first().unwrap().unwrap();
    assert_eq!(name.get::<String>("Name").unwrap(), "pegboard");
    assert!(new_engine().query("getenv('CARGO_PKG_NAME', _)").succeeds().is_err());
}

#[test]
fn a_program_changes_only_its_own_directory_and_environment() {
    let before = std::env::current_dir().unwrap();
    let mut engine = build(Engine::builder().allow_files(true).allow_environment(true));
    let change = "chdir('prelude/library'), exists_file('lists.pl'), setenv('PEGBOARD_OWN', 1), tmp_file_stream(text, F, _)";
    let temporary: String = engine.query(change).first().unwrap().unwrap().get("F").unwrap();
    assert_eq!(std::env::current_dir().unwrap(), before);
    assert!(std::env::var_os("PEGBOARD_OWN").is_none());
    assert!(std::fs::exists(&temporary).unwrap());
    drop(engine);
    assert!(!std::fs::exists(&temporary).unwrap());

    for goal in ["exists_file(a)", "absolute_file_name(a, _)", "tmp_file_stream(text, _, _)", "setenv(a, b)"]
    {
        let refusal = new_engine().query(goal).succeeds().unwrap_err().to_string();
        assert!(refusal.contains("sandboxed"), "{goal}: {refusal}");
    }
}

#[test]
fn a_file_sets_double_quotes_for_itself_alone() {
    let mut engine = new_engine();
    engine.consult_str("codes.pl", ":- set_prolog_flag(double_quotes, codes).\nword(\"a\").").unwrap();
    assert!(engine.query("word([97]), string(\"a\")").succeeds().unwrap());
}

#[test]
fn code_that_forks_share_follows_the_predicates_that_it_has_inlined() -> Result<(), Error> {
    let mut base = new_engine();
    base.consult_str("size.pl", "size(small).\nchosen(Size) :- size(Size).")?;
    let chosen =
        |engine: &mut Engine| engine.query("findall(S, chosen(S), All)").first()?.unwrap().get("All");
    let [mut changed, mut same] = [base.fork(), base.fork()];
    assert!(changed.query("abolish(size/1), assertz(size(large)), assertz(size(huge))").succeeds()?);
    for _ in 0..2 {
        assert_eq!(chosen(&mut same).ok(), Some(vec!["small".to_owned()]));
        assert_eq!(chosen(&mut changed).ok(), Some(vec!["large".to_owned(), "huge".to_owned()]));
        same = base.fork();
    }
    Ok(())
}
