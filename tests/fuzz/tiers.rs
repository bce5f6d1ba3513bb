//! A generated program does the same in native code as in the interpreter.

#![no_main]

mod two_tiers;

use std::sync::LazyLock;

static TIERS: LazyLock<two_tiers::Tiers> = LazyLock::new(Default::default);

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    TIERS.compare(bytes);
});
