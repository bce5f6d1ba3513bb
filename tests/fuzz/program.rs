//! Any text is loaded and its `main` run, and the engine works afterwards. The length picks the settings.
//!
//! `seeds` has programs to start from, which reach tabling, finite domains and big integers.

#![no_main]

use pegboard::Limits;
use pegboard_fuzz::sandbox;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut engine = sandbox(text.len() % 8 == 0);
    if text.len() % 8 == 1 {
        _ = engine.query("set_prolog_flag(gc, always)").succeeds();
    }
    _ = engine.consult_str("fuzz.pl", text).map_err(|error| error.to_string());
    for answer in engine.query("main").answers().take(3) {
        _ = answer.map_err(|error| error.to_string());
    }
    engine.set_limits(Limits::default());
    assert!(engine.fork().query("X is 1 + 1, X == 2").succeeds().is_ok_and(|holds| holds));
});
