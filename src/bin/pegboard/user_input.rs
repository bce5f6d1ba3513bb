//! The terminal as the program's `user_input`. Waiting for it shows no status line, and a limit or Ctrl-C
//! ends the wait.

use std::io::{self, IsTerminal, Read};

use pegboard::{Builder, Engine};

use crate::status::Status;
use crate::{keys, report};

struct Keyboard(Status);

/// Makes an engine that reads the terminal, if there is one.
pub fn build(builder: Builder, status: &Status) -> Engine {
    if !io::stdin().is_terminal() {
        return builder.build();
    }
    let mut engine = builder.input(Keyboard(status.clone())).build();
    let settings = "set_stream(user_input, tty(true)), set_stream(user_input, eof_action(reset))";
    let outcome = engine.query(settings).succeeds().and_then(|_| keys::offer(&mut engine, status.clone()));
    outcome.unwrap_or_else(|error| report::error(&error));
    engine
}

impl Read for Keyboard {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        // The engine then looks at its limits, and asks again.
        self.0.aside(|| read_soon(bytes)?.ok_or(io::ErrorKind::Interrupted.into()))
    }
}

/// Reads a line, unless none comes in a moment.
#[cfg(unix)]
fn read_soon(bytes: &mut [u8]) -> io::Result<Option<usize>> {
    use std::os::fd::AsFd;

    use nix::sys::select::{FdSet, select};
    use nix::sys::time::TimeVal;

    let stdin = io::stdin();
    let mut readable = FdSet::new();
    readable.insert(stdin.as_fd());
    match select(None, &mut readable, None, None, &mut TimeVal::new(0, 100_000)) {
        Ok(0) | Err(nix::Error::EINTR) => Ok(None),
        ready => Ok(Some(ready.and_then(|_| nix::unistd::read(&stdin, bytes))?)),
    }
}

#[cfg(not(unix))]
fn read_soon(bytes: &mut [u8]) -> io::Result<Option<usize>> {
    io::stdin().read(bytes).map(Some)
}
