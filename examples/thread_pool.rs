//! Threads that answer requests from forks of one rule base: `cargo run --example thread_pool`.

use std::sync::{Mutex, mpsc};
use std::thread;
use std::time::Duration;

use pegboard::{Engine, Error, Limits};

const WORKERS: usize = 4;

const RULES: &str = "
    depth(1, 0) :- !.
    depth(Node, Depth) :- parent(Node, Parent), depth(Parent, Above), Depth is Above + 1.
";

fn base() -> Result<Engine, Error> {
    let mut engine = Engine::new();
    engine.add_facts("parent", (2..100_000).map(|node| (node, node / 2)))?;
    engine.consult_str("tree.pl", RULES)?;
    engine.set_limits(Limits::default().time(Duration::from_secs(5)).memory(16 << 20));
    Ok(engine)
}

/// Each request gets a fork of its own, so nothing that one asserts can reach another.
fn depth(base: &Engine, node: u32) -> Result<Option<u32>, Error> {
    let answer = base.fork().query("depth(Node, Depth)").bind("Node", node).first()?;
    answer.map(|answer| answer.get("Depth")).transpose()
}

fn serve(base: &Engine, requests: Vec<u32>) -> Result<Vec<(u32, Option<u32>)>, Error> {
    let (queue, (replies, received)) = (Mutex::new(requests), mpsc::channel());
    let next_request = || queue.lock().ok()?.pop();
    thread::scope(|scope| {
        for replies in vec![replies; WORKERS] {
            scope.spawn(move || {
                while let Some(node) = next_request() {
                    _ = replies.send(depth(base, node).map(|depth| (node, depth)));
                }
            });
        }
        received.iter().collect()
    })
}

fn main() -> Result<(), Error> {
    for (node, depth) in serve(&base()?, vec![1, 10, 1_000, 99_999, 100_000])? {
        match depth {
            Some(depth) => println!("node {node} lies at depth {depth}"),
            None => println!("node {node} is not in the tree"),
        }
    }
    Ok(())
}

#[test]
fn every_request_is_answered() -> Result<(), Error> {
    let mut replies = serve(&base()?, (0..200).collect())?;
    replies.sort();
    assert_eq!(replies, (0..200).map(|node: u32| (node, node.checked_ilog2())).collect::<Vec<_>>());
    main()
}
