//! Commands and what they print. `TRYCMD=overwrite cargo test --test command snapshots` records them anew.

use std::path::Path;

#[test]
fn commands_print_what_is_recorded() {
    trycmd::TestCases::new()
        .register_bin("pegboard", Path::new(env!("CARGO_BIN_EXE_pegboard")))
        .case("tests/command/snapshots/*.trycmd");
}
