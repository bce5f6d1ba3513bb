//! The process's standard output and error, each with whether it is a terminal. That is asked once, since every fork has them.

use std::io::{self, IsTerminal, Write};
use std::sync::LazyLock;

type Writer = Box<dyn Write + Send + Sync>;

pub fn output() -> (Writer, bool) {
    static IS_TERMINAL: LazyLock<bool> = LazyLock::new(|| io::stdout().is_terminal());
    (Box::new(io::stdout()), *IS_TERMINAL)
}

pub fn error() -> (Writer, bool) {
    static IS_TERMINAL: LazyLock<bool> = LazyLock::new(|| io::stderr().is_terminal());
    (Box::new(io::stderr()), *IS_TERMINAL)
}
