//! An authorization service whose facts and rules change while it runs: `cargo run --example access_policy`.
//!
//! One writer owns the engine, and publishes a fork of it after each change. Each request forks the latest, so it sees one
//! consistent state, and never waits for the writer.

use std::sync::Arc;
use std::time::Duration;

use pegboard::{Engine, Error, Limits, Proof, Query};
use tokio::sync::watch;

const PLATFORM: &str = "\
:- dynamic grant/2, inside/2.
:- table reads/2.

may_read(Document) :- caller(User), \\+ suspended(User), reads(User, Document), tenant_allows(Document).

reads(User, Document) :- grant(User, Document).
reads(User, Document) :- inside(Document, Folder), reads(User, Folder).
";

const OFFICE_HOURS: &str = "tenant_allows(_) :- hour(Hour), between(8, 18, Hour).";

struct Request {
    user: &'static str,
    hour: u32,
}

/// The sealed rules, which no tenant can change.
fn platform() -> Result<Engine, Error> {
    let mut engine = Engine::new();
    engine.set_limits(Limits::default().inferences(100_000).memory(16 << 20));
    engine.define_with("caller", |request: &Request| Some(request.user))?;
    engine.define_with("hour", |request: &Request| Some(request.hour))?;
    engine.define_async("suspended", |user: String| async move {
        // This stands for a call to a directory.
        tokio::time::sleep(Duration::from_millis(1)).await;
        user == "eve"
    })?;
    engine.consult_str("platform.pl", PLATFORM)?;
    engine.seal();
    Ok(engine)
}

struct Writer {
    engine: Engine,
    published: watch::Sender<Arc<Engine>>,
}

impl Writer {
    fn new(engine: Engine) -> Writer {
        Writer { published: watch::Sender::new(Arc::new(engine.fork())), engine }
    }

    /// Makes a change, and publishes it unless it has gone wrong.
    fn change<T>(&mut self, change: impl FnOnce(&mut Engine) -> Result<T, Error>) -> Result<T, Error> {
        let result = change(&mut self.engine)?;
        self.published.send_replace(Arc::new(self.engine.fork()));
        Ok(result)
    }

    /// Replaces the tenant's rules, unless the new ones have any error or warning.
    fn reload(&mut self, rules: &str) -> Result<(), Error> {
        let found = self.engine.check("tenant.pl", rules);
        if found.is_empty() {
            self.change(|it| it.consult_str("tenant.pl", rules))
        } else {
            Err(Error::Load(found))
        }
    }
}

#[derive(Clone)]
struct Reader(watch::Receiver<Arc<Engine>>);

impl Reader {
    fn query<'r>(&self, request: &'r Request, document: &str) -> Query<'r> {
        let engine = self.0.borrow().fork();
        engine.into_query("may_read(Document)").bind("Document", document).context(request)
    }

    async fn may_read(&self, request: Request, document: &str) -> Result<bool, Error> {
        Ok(self.query(&request, document).first_async().await?.is_some())
    }

    /// Why a user has no grant for a document.
    fn explain(&self, user: &str, document: &str) -> Result<Proof, Error> {
        let engine = self.0.borrow().fork();
        engine.into_query("reads(User, Document)").bind("User", user).bind("Document", document).explain()
    }
}

fn draw(proof: &Proof) -> String {
    let (mut text, mut work) = (String::new(), vec![(proof, 1)]);
    while let Some((step, depth)) = work.pop() {
        let place = step.file().zip(step.line()).map(|(file, line)| format!(", by {file}:{line}"));
        let verdict = if step.holds() { "holds" } else { "fails" };
        text += &format!("{}{} {verdict}{}\n", "  ".repeat(depth), step.goal(), place.unwrap_or_default());
        work.extend(step.steps().iter().rev().map(|inner| (inner, depth + 1)));
    }
    text
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut writer = Writer::new(platform()?);
    let reader = Reader(writer.published.subscribe());
    writer.reload(OFFICE_HOURS)?;
    writer.change(|it| it.add_facts("inside", [("memo", "home")]))?;
    writer.change(|it| it.add_facts("grant", [("ann", "home"), ("eve", "home")]))?;

    // Readers decide while the writer grants and revokes.
    let decisions = [("ann", 9), ("ann", 23), ("eve", 9)].map(|(user, hour)| {
        let reader = reader.clone();
        (user, hour, tokio::spawn(async move { reader.may_read(Request { user, hour }, "memo").await }))
    });
    for _ in 0..100 {
        writer.change(|it| it.add_facts("grant", [("bob", "home")]))?;
        writer.change(|it| it.remove_facts("grant", [("bob", "home")]))?;
    }
    for (user, hour, decision) in decisions {
        println!("{user} {} read the memo at {hour}:00", if decision.await?? { "may" } else { "may not" });
    }

    for rules in ["tenant_allows(_) :- hours(9).", "tenant_allows(_).  grant(bob, _)."] {
        if let Err(error) = writer.reload(rules) {
            println!("the old rules stay: {error}");
        }
    }
    print!("bob is denied:\n{}", draw(&reader.explain("bob", "memo")?));
    Ok(())
}

#[tokio::test]
async fn decisions_follow_the_writer_and_outlast_a_bad_reload() -> Result<(), Error> {
    let mut writer = Writer::new(platform()?);
    let reader = Reader(writer.published.subscribe());
    let may = |user, hour| reader.may_read(Request { user, hour }, "plan");
    writer.reload(OFFICE_HOURS)?;
    writer.change(|it| it.add_facts("grant", [("ann", "plan"), ("eve", "plan")]))?;
    assert!(writer.reload("tenant_allows(_).  grant(bob, _).").is_err());
    assert!(may("ann", 9).await? && !may("ann", 23).await? && !may("eve", 9).await? && !may("bob", 9).await?);
    writer.change(|it| it.remove_facts("grant", [("ann", "plan")]))?;
    assert!(!may("ann", 9).await?);
    assert!(draw(&reader.explain("ann", "plan")?).contains("grant(ann,plan) fails"));
    Ok(())
}

#[test]
fn the_example_runs() {
    main().unwrap();
}
