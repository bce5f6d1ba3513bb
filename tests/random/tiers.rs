//! Native code against the interpreter. `SEEDS=5000 cargo test --test random tiers` searches further.

#[path = "../fuzz/two_tiers.rs"]
mod two_tiers;

use std::env;

#[test]
fn native_code_does_what_the_interpreter_does() {
    let (tiers, mut units) = (two_tiers::Tiers::default(), 0);
    let first = env::var("FIRST_SEED").map_or(0, |seed| seed.parse().unwrap());
    for seed in first..first + env::var("SEEDS").map_or(60, |count| count.parse().unwrap()) {
        let mut rng = fastrand::Rng::with_seed(seed);
        println!("seed {seed}");
        units += tiers.compare(&Vec::from_iter((0..4000).map(|_| rng.u8(..))));
    }
    assert_eq!(units > 0, crate::common::HAS_NATIVE_CODE);
}
