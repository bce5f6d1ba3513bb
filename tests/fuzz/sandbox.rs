//! What the fuzz targets share.

use std::io::sink;
use std::time::Duration;

use pegboard::{Engine, Limits};

/// An engine that reaches nothing, and gives up soon.
pub fn sandbox(iso: bool) -> Engine {
    let mut engine =
        Engine::builder().iso(iso).output(sink()).error_output(sink()).stack_limit(32 << 20).build();
    engine.set_limits(Limits::default().inferences(20_000).time(Duration::from_millis(500)));
    engine
}
