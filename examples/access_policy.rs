//! An access policy in Prolog that calls Rust for its data: `cargo run --example access_policy`.

use std::collections::HashMap;

use pegboard::{Engine, Error, Limits};

const POLICY: &str = "
    may(Account, Action, Document) :- role(Account, Role), grants(Role, Action), \\+ locked(Document).
    may(Account, read, Document) :- owner(Document, Account).

    grants(viewer, read).
    grants(editor, write).
    grants(editor, Action) :- grants(viewer, Action).
";

fn policy() -> Result<Engine, Error> {
    let roles = HashMap::from([(1, vec!["editor"]), (2, vec!["viewer"])]);
    let owners = HashMap::from([("plan".to_owned(), 1), ("archive/budget".to_owned(), 3)]);

    // A new engine reaches no files, and the limit stops a rule that loops.
    let mut engine = Engine::new();
    engine.set_limits(Limits::default().inferences(100_000));
    engine.define_iter("role", move |account: u32| roles.get(&account).cloned().unwrap_or_default())?;
    engine.define("owner", move |document: String| owners.get(&document).copied())?;
    engine.define("locked", |document: String| document.starts_with("archive/"))?;
    engine.consult_str("policy.pl", POLICY)?;
    Ok(engine)
}

fn may(engine: &mut Engine, account: u32, action: &str, document: &str) -> Result<bool, Error> {
    let query = engine.query("may(Account, Action, Document)");
    query.bind("Account", account).bind("Action", action).bind("Document", document).succeeds()
}

fn main() -> Result<(), Error> {
    let mut engine = policy()?;
    for (account, action, document) in
        [(1, "write", "plan"), (2, "write", "plan"), (3, "read", "archive/budget")]
    {
        let verdict = if may(&mut engine, account, action, document)? { "may" } else { "may not" };
        println!("account {account} {verdict} {action} {document}");
    }
    Ok(())
}

#[test]
fn roles_locks_and_owners_decide() -> Result<(), Error> {
    let mut engine = policy()?;
    assert!(may(&mut engine, 1, "write", "plan")? && may(&mut engine, 3, "read", "archive/budget")?);
    assert!(!may(&mut engine, 2, "write", "plan")? && !may(&mut engine, 1, "read", "archive/budget")?);
    main()
}
