//! The status line of a query that takes long.
//!
//! It has the last row of the screen, which is kept from scrolling, so no output can run into it. A thread
//! draws it, so its clock goes on during a long built-in.

use std::io::{self, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use pegboard::{Answers, Error, Step};

use crate::colour::{self, has_colour, takes_escapes};

const DELAY: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(100);
/// The inferences between two updates of the figures.
const SLICE: u64 = 100_000;

#[derive(Clone, Default)]
pub struct Status(Arc<Mutex<Line>>);

#[derive(Default)]
struct Line {
    /// When the search that is running began.
    start: Option<Instant>,
    /// Whether Ctrl-C has been pressed since the query began.
    is_interrupted: bool,
    inferences: u64,
    bytes: usize,
    /// The row that it takes, while it is shown.
    row: Option<u16>,
}

impl Status {
    /// Starts the thread. Until then, nothing is shown.
    pub fn show(&self) {
        let status = self.clone();
        let draw = move || loop {
            thread::sleep(TICK);
            status.line().draw();
        };
        if takes_escapes(&io::stdout()) {
            // Queries run as well without it.
            _ = thread::Builder::new().spawn(draw);
        }
    }

    /// Searches for the next answer.
    pub fn search(&self, answers: &mut Answers) -> Result<(), Error> {
        self.line().start = Some(Instant::now());
        let outcome = loop {
            let figures = (answers.inferences(), answers.memory());
            let mut line = self.line();
            (line.inferences, line.bytes) = figures;
            drop(line);
            match answers.step(SLICE) {
                Ok(Step::Paused) => {}
                outcome => break outcome,
            }
        };
        self.line().stop();
        outcome.map(drop)
    }

    /// Waits for the user, with the line hidden. Its clock then starts again.
    pub fn aside<T>(&self, wait: impl FnOnce() -> T) -> T {
        let start = self.line().stop();
        let result = wait();
        self.line().start = start.map(|_| Instant::now());
        result
    }

    pub fn is_interrupted(&self) -> bool {
        self.line().is_interrupted
    }

    pub fn set_interrupted(&self, is_interrupted: bool) {
        self.line().is_interrupted = is_interrupted;
    }

    fn line(&self) -> MutexGuard<'_, Line> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Line {
    fn draw(&mut self) {
        let Some(time) = self.start.map(|start| start.elapsed()).filter(|&time| time >= DELAY) else {
            return;
        };
        let (rows, columns) = console::Term::stdout().size();
        if rows < 3 {
            return;
        }
        if self.row != Some(rows) {
            self.erase();
            // Down and up again, which scrolls if the cursor is on the last row.
            send("\x1bD\x1b[A");
            self.row = Some(rows);
        }
        let (seconds, megabytes) = (time.as_secs_f64(), self.bytes as f64 / f64::from(1 << 20));
        let inferences = with_commas(self.inferences);
        let mut text =
            format!("% {seconds:.1} s, {inferences} inferences, {megabytes:.1} MB. Ctrl-C to stop");
        text.truncate(usize::from(columns).saturating_sub(1));
        let text = if has_colour(&io::stdout()) { colour::paint("7", &text) } else { text };
        send(&format!("\x1b7\x1b[1;{}r\x1b[{rows};1H{text}\x1b[K\x1b8", rows - 1));
    }

    fn stop(&mut self) -> Option<Instant> {
        self.erase();
        self.start.take()
    }

    fn erase(&mut self) {
        if let Some(row) = self.row.take() {
            send(&format!("\x1b7\x1b[r\x1b[{row};1H\x1b[K\x1b8"));
        }
    }
}

/// If the terminal fails, the next answer will say so.
fn send(text: &str) {
    let mut out = io::stdout().lock();
    _ = out.write_all(text.as_bytes()).and_then(|()| out.flush());
}

fn with_commas(number: u64) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", with_commas(number / 1000), number % 1000)
    }
}
