//! An engine as the project's `tests/cases.rs` sets one up, for WebAssembly.

#![cfg(target_family = "wasm")]

use std::io::Write;
use std::sync::{Arc, Mutex};

use pegboard::{Engine, Error};
use wasm_bindgen::JsError;
use wasm_bindgen::prelude::wasm_bindgen;

#[derive(Clone, Default)]
struct Capture(Arc<Mutex<Vec<u8>>>);

impl Write for Capture {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

/// What `main/0` of a program writes. It has every grant, although there is nothing behind them.
#[wasm_bindgen]
pub fn run(name: &str, program: &str, iso: bool) -> Result<String, JsError> {
    let output = Capture::default();
    let builder = Engine::builder().iso(iso).allow_files(true).allow_environment(true).allow_threads(true);
    let mut engine = builder.allow_stdin(true).output(output.clone()).error_output(output.clone()).build();
    engine.consult_str(name, program)?;
    match engine.query("main").succeeds() {
        Ok(true) | Err(Error::Halt(0)) => Ok(String::from_utf8(output.0.lock().unwrap().clone())?),
        Ok(false) => Err(JsError::new("main has failed")),
        Err(error) => Err(error.into()),
    }
}
