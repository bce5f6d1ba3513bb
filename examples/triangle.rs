//! Solves the triangle peg puzzle from Rust: `cargo run --example triangle`.

use std::error::Error;
use std::io::{Write, stdout};

use pegboard::Engine;

fn main() -> Result<(), Box<dyn Error>> {
    let mut engine = Engine::new();
    engine.consult_str("triangle.pl", include_str!("../programs/triangle.pl"))?;

    let answer = engine.query("triangle(Hole, Moves)").bind("Hole", 0).first()?.ok_or("no solution")?;
    for (from, over, to) in answer.get::<Vec<(u8, u8, u8)>>("Moves")? {
        writeln!(stdout(), "{from} jumps over {over} to {to}")?;
    }
    Ok(())
}
