//! A long search that is stepped from an event loop, which stays responsive: `cargo run --example event_loop`.

use pegboard::{Engine, Error, Step};

/// How much of the search is done between two turns of the loop. It takes a few milliseconds.
const INFERENCES_PER_TURN: u64 = 200_000;

const QUEENS: &str = "
    queens(Size, Queens) :- numlist(1, Size, Rows), place(Rows, [], Queens).

    place([], Queens, Queens).
    place(Rows, Placed, Queens) :- select(Row, Rows, Rest), is_safe(Placed, Row, 1), place(Rest, [Row|Placed], Queens).

    is_safe([], _, _).
    is_safe([Other|Others], Row, Distance) :-
        abs(Other - Row) =\\= Distance, Further is Distance + 1, is_safe(Others, Row, Further).
";

/// Finds every way to place the queens, and lets `on_turn` do other work now and then.
fn search(size: u8, mut on_turn: impl FnMut(&[Vec<u8>])) -> Result<Vec<Vec<u8>>, Error> {
    let mut engine = Engine::new();
    engine.consult_str("queens.pl", QUEENS)?;
    let mut answers = engine.query("queens(Size, Queens)").bind("Size", size).answers();
    let mut found = Vec::new();
    loop {
        match answers.step(INFERENCES_PER_TURN)? {
            Step::Answer(answer) => found.push(answer.get("Queens")?),
            Step::Paused => {}
            _ => return Ok(found),
        }
        on_turn(&found);
    }
}

fn main() -> Result<(), Error> {
    let mut turns = 0;
    let found = search(10, |found| {
        turns += 1;
        if turns % 100 == 0 {
            println!("turn {turns}: {} so far", found.len());
        }
    })?;
    println!("{} ways, such as {:?}", found.len(), found[0]);
    Ok(())
}

#[test]
fn the_loop_gets_its_turns_and_the_search_ends() -> Result<(), Error> {
    let mut turns = 0;
    assert_eq!(search(8, |_| turns += 1)?.len(), 92);
    assert!(turns >= 92);
    main()
}
