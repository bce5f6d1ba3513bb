//! Goals on several cores do what they do on one, under the same limits.

use std::time::Duration;
use std::{fs, thread};

use pegboard::{Engine, Error, Limit, Limits};

use crate::common::{Capture, builder, project};

fn threaded() -> Engine {
    builder().allow_threads(true).build()
}

#[test]
fn threads_give_the_results_of_a_sandbox() -> Result<(), Error> {
    let (case, output) = (project("tests/cases/library/concurrency.pl"), Capture::default());
    let mut engine = builder().allow_files(true).allow_threads(true).output(output.clone()).build();
    engine.consult_file(&case)?;
    assert!(engine.query("main").succeeds()?);
    assert_eq!(output.text(), fs::read_to_string(case.with_extension("out")).unwrap());
    Ok(())
}

/// The results would be the same if every goal were left to the caller, so this looks at what is left.
#[test]
fn goals_without_effects_are_not_left_to_the_caller() -> Result<(), Error> {
    let mut engine = threaded();
    engine.consult_file(project("programs/triangle.pl"))?;
    let goals = "aggregate_all(count, limit(3, triangle(0, _)), _), setof(X, member(X, [a]), _), format(atom(_), '~w', [a])";
    assert!(engine.query(&format!("'$in_order'([{goals}, nl], 2, [nl])")).succeeds()?);
    Ok(())
}

#[test]
fn a_host_function_is_called_once_for_each_goal_by_the_calling_thread() -> Result<(), Error> {
    let (mut engine, caller) = (threaded(), thread::current().id());
    let count = std::sync::atomic::AtomicU32::new(0);
    engine.define("ticket", move |_: u32| {
        (thread::current().id() == caller).then(|| count.fetch_add(1, std::sync::atomic::Ordering::Relaxed))
    })?;
    assert!(engine.query("concurrent_maplist(ticket, [7, 8, 9], [0, 1, 2])").succeeds()?);
    Ok(())
}

#[test]
fn the_limits_of_a_query_cover_its_threads() {
    let limits = [
        (Limits::default().inferences(200_000), "(repeat, fail)", Limit::Inferences),
        (Limits::default().time(Duration::from_millis(30)), "(repeat, fail)", Limit::Time),
        (Limits::default().memory(1 << 20), "findall(x, repeat, _)", Limit::Memory),
    ];
    for (limits, goal, limit) in limits {
        let mut engine = threaded();
        engine.set_limits(limits);
        for query in [
            format!("concurrent_maplist(call, [{goal}, {goal}])"),
            format!("concurrent_forall(member(_, [a, b]), {goal}, [threads(2)])"),
            format!("first_solution(_, [{goal}, {goal}], [])"),
        ] {
            let outcome = engine.query(&query).succeeds();
            assert!(matches!(outcome, Err(Error::Limit(found)) if found == limit), "{query}: {outcome:?}");
        }
    }
}

#[test]
fn an_interrupt_stops_every_thread() {
    let mut engine = threaded();
    let interrupter = engine.interrupter();
    let outcome = thread::scope(|scope| {
        let query = scope
            .spawn(|| engine.query("first_solution(_, [(repeat, fail), (repeat, fail)], [])").succeeds());
        while !query.is_finished() {
            thread::sleep(Duration::from_millis(20));
            interrupter.interrupt();
        }
        query.join().unwrap()
    });
    assert!(matches!(outcome, Err(Error::Interrupted)), "{outcome:?}");
}
