//! Functions that need their query's caller: for its context, or to wait.

use std::error::Error as _;
use std::future::pending;
use std::pin::{Pin, pin};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Wake, Waker};
use std::time::Duration;

use pegboard::{Answers, Engine, Error, Limit, Limits, Query, Step};
use tokio::task::yield_now;

use crate::common::new_engine;

fn poll<T>(future: Pin<&mut impl Future<Output = T>>) -> Poll<T> {
    future.poll(&mut Context::from_waker(Waker::noop()))
}

type Log = Arc<Mutex<Vec<String>>>;

/// An engine whose `slowly/1` waits once and then logs, whose `note/1` logs at once, and whose `never` waits for ever.
fn logging() -> Result<(Engine, Log), Error> {
    let (mut engine, log) = (new_engine(), Log::default());
    let (first, second) = (log.clone(), log.clone());
    engine.define("note", move |word: String| first.lock().unwrap().push(word))?;
    engine.define_async("slowly", move |word: String| {
        let log = second.clone();
        async move {
            yield_now().await;
            log.lock().unwrap().push(word);
        }
    })?;
    engine.define_async("never", pending::<()>)?;
    Ok((engine, log))
}

#[test]
fn queries_and_cursors_can_go_to_other_threads() {
    fn can_be_shared<T: Send + Sync + Unpin>() {}
    can_be_shared::<(Query, Answers, pegboard::Proof, Error)>();
}

#[test]
fn each_type_of_context_is_found_and_a_missing_one_is_named() -> Result<(), Error> {
    let mut engine = new_engine();
    engine.define_with("given", |number: &u32| Some(*number))?;
    engine.define_with("starts", |text: &String, start: String| text.starts_with(&start))?;
    engine.consult_str("t.pl", ":- table twice/1.\ntwice(N) :- given(M), N is 2 * M.")?;
    let text = String::from("pegboard");
    assert!(engine.query("twice(4), starts(peg)").context(&1_u32).context(&text).context(&2_u32).succeeds()?);
    assert!(engine.query("\\+ twice(4), twice(6)").context(&3_u32).succeeds()?);
    let error = engine.query("given(_)").context(&text).succeeds().unwrap_err().to_string();
    assert!(error.contains("given/1") && error.contains("a context of type u32"), "{error}");
    Ok(())
}

#[tokio::test]
async fn waits_go_through_tables_negation_and_cleanup_handlers() -> Result<(), Error> {
    let (mut engine, log) = logging()?;
    engine.consult_str("t.pl", ":- table t/1.\nt(X) :- member(X, [a, b]), slowly(X).")?;
    let query = "findall(X, t(X), _), \\+ (slowly(c), fail), setup_call_cleanup(slowly(d), member(_, [1, 2]), slowly(e))";
    assert!(engine.query(query).first_async().await?.is_some());
    let failed = engine.query("setup_call_cleanup(true, throw(oops), slowly(f))").first_async().await;
    assert!(matches!(failed, Err(Error::Exception { .. })));
    assert_eq!(log.lock().unwrap().concat(), "abcdef");
    Ok(())
}

#[test]
fn a_future_can_be_dropped_at_any_point() -> Result<(), Error> {
    let (mut engine, log) = logging()?;
    let query =
        "setup_call_cleanup(note(a), (slowly(b), forall(between(1, 40000, _), true), slowly(c)), note(z))";
    for polls in 1.. {
        let mut future = Box::pin(engine.query(query).first_async());
        let is_done = (0..polls).any(|_| poll(future.as_mut()).is_ready());
        drop(future);
        let logged = std::mem::take(&mut *log.lock().unwrap()).concat();
        assert!(["az", "abz", "abcz"].contains(&&*logged), "{logged}");
        assert!(engine.query("X = 1").succeeds()?);
        if is_done {
            assert!(polls > 3 && logged == "abcz");
            break;
        }
    }
    // A cursor goes on from where the future was dropped.
    let mut answers = engine.query("member(X, [a, b]), slowly(X)").answers();
    let mut next = || {
        (0..9).find_map(
            |_| if let Poll::Ready(it) = poll(pin!(answers.next_async())) { Some(it) } else { None },
        )
    };
    assert_eq!(
        [next(), next(), next()]
            .map(|it| it.unwrap().map(|answer| answer.unwrap().get::<char>("X").unwrap())),
        [Some('a'), Some('b'), None]
    );
    assert_eq!(log.lock().unwrap().concat(), "ab");
    Ok(())
}

#[test]
fn endless_answers_yield_too() {
    let mut answers = new_engine().into_query("repeat").answers();
    assert!((0..100_000).any(|_| poll(pin!(answers.next_async())).is_pending()));
}

#[test]
fn a_blocking_call_is_an_error_and_starts_nothing() -> Result<(), Error> {
    let (mut engine, log) = logging()?;
    let error = engine.query("slowly(a)").succeeds().unwrap_err().to_string();
    assert!(error.contains("slowly/1") && error.contains("first_async"), "{error}");
    let mut answers = engine.query("never").answers();
    assert!(poll(pin!(answers.next_async())).is_pending());
    assert!(answers.next().unwrap().is_err());
    assert!(log.lock().unwrap().is_empty());
    Ok(())
}

#[test]
fn an_interrupt_wakes_a_query_that_waits_and_waiting_counts_as_time() -> Result<(), Error> {
    #[derive(Default)]
    struct Wakes(AtomicUsize);
    impl Wake for Wakes {
        fn wake(self: Arc<Self>) {
            self.0.fetch_add(1, Ordering::Relaxed);
        }
    }
    let ((mut engine, _), wakes) = (logging()?, Arc::<Wakes>::default());
    let interrupter = engine.interrupter();
    let mut future = Box::pin(engine.query("catch(never, _, true)").first_async());
    assert!(future.as_mut().poll(&mut Context::from_waker(&wakes.clone().into())).is_pending());
    interrupter.interrupt();
    assert_eq!(wakes.0.load(Ordering::Relaxed), 1);
    assert!(matches!(poll(future.as_mut()), Poll::Ready(Err(Error::Interrupted))));
    drop(future);

    engine.set_limits(Limits::default().time(Duration::from_millis(20)));
    let mut future = pin!(engine.query("never").first_async());
    let outcome = std::iter::repeat_with(|| poll(future.as_mut())).find(Poll::is_ready);
    assert!(matches!(outcome, Some(Poll::Ready(Err(Error::Limit(Limit::Time))))));
    Ok(())
}

#[tokio::test]
async fn the_error_or_the_panic_of_a_function_comes_back() -> Result<(), Error> {
    let mut engine = new_engine();
    engine.define_async("parsed", |text: String| async move { text.parse::<i64>().map(Some) })?;
    engine.define("real", |text: String| text.parse::<f64>().map(Some))?;
    engine.define_async("broken", || async { assert!("".parse::<u8>().is_ok(), "it broke") })?;
    let rethrown = "catch(parsed(ten, _), E, (catch(real(ten, _), _, true), throw(E)))";
    let error = engine.query(rethrown).first_async().await.unwrap_err();
    assert!(error.source().is_some_and(|cause| cause.is::<std::num::ParseIntError>()));
    let other = engine.query("catch(real(ten, _), _, throw(other))").succeeds().unwrap_err();
    assert!(other.source().is_none());
    assert!(
        matches!(engine.query("broken").first_async().await, Err(Error::Panic(message)) if message == "it broke")
    );
    Ok(())
}

#[test]
fn a_step_by_time_gives_an_answer_that_is_near() -> Result<(), Error> {
    let mut answers = new_engine().into_query("between(1, inf, N), N > 100000").answers();
    assert_eq!(answers.step_for(Duration::ZERO)?, Step::Paused);
    assert!(matches!(answers.step_for(Duration::MAX)?, Step::Answer(_)));
    Ok(())
}
