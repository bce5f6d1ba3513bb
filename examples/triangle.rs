//! Solves the triangle peg puzzle from Rust: `cargo run --example triangle`.

use pegboard::{Engine, Error};

fn main() -> Result<(), Error> {
    let mut engine = Engine::new();
    engine.consult_str("triangle.pl", include_str!("../programs/triangle.pl"))?;

    let Some(answer) = engine.query("triangle(Hole, Moves)").bind("Hole", 0).first()? else {
        println!("no solution");
        return Ok(());
    };
    for (from, over, to) in answer.get::<Vec<(u8, u8, u8)>>("Moves")? {
        println!("{from} jumps over {over} to {to}");
    }
    Ok(())
}
