//! The process's standard output and error, each with whether it is a terminal.

use std::io::{self, IsTerminal, Write};

type Writer = Box<dyn Write + Send + Sync>;

pub fn output() -> (Writer, bool) {
    (Box::new(io::stdout()), io::stdout().is_terminal())
}

pub fn error() -> (Writer, bool) {
    (Box::new(io::stderr()), io::stderr().is_terminal())
}
