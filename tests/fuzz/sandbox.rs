//! What the fuzz targets share.

use std::io::sink;
use std::sync::LazyLock;
use std::time::Duration;

use pegboard::{Engine, Limits};

/// One for each dialect, with the commonest library files loaded, which would take most of each run.
static BASES: LazyLock<[Engine; 2]> = LazyLock::new(|| [false, true].map(base));

const WARM_UP: &str = "
    member(X, [a]), maplist(must_be(atom), [X]), with_output_to(atom(A), print(X)), term_to_atom(_, A),
    open_string(A, In), close(In), setof(Y, Y = 1, _), aggregate_all(count, true, _)";

/// The programs in `seeds` lead the fuzzer into these parts.
const SOLVERS: &str = ":- use_module(library(clpfd), []).\n:- table warm/0.\nwarm.\n:- warm.";

fn base(iso: bool) -> Engine {
    let builder = Engine::builder().iso(iso).output(sink()).error_output(sink());
    let mut engine = builder.stack_limit(32 << 20).build();
    assert!(engine.query(WARM_UP).succeeds().unwrap());
    if !iso {
        engine.consult_str("solvers.pl", SOLVERS).unwrap();
    }
    engine.set_limits(Limits::default().inferences(20_000).time(Duration::from_millis(500)));
    engine
}

/// An engine that reaches nothing, and gives up soon.
pub fn sandbox(iso: bool) -> Engine {
    BASES[usize::from(iso)].fork()
}
