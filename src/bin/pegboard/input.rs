//! What the REPL reads: queries, and whether another answer is wanted.

use std::io::{self, BufRead, IsTerminal, Write};

use console::{Key, Term};
use pegboard::{Engine, Scan};
use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;

use crate::report::{has_colour, takes_escapes};

const HINT: &str = "  (; for more, Enter to stop)";

pub struct Input {
    /// The line editor, if someone is at a terminal.
    editor: Option<DefaultEditor>,
    /// Text that has been read and not yet used.
    pending: String,
}

impl Input {
    pub fn open() -> Input {
        let is_terminal = io::stdin().is_terminal() && io::stdout().is_terminal();
        Input { editor: is_terminal.then(DefaultEditor::new).and_then(Result::ok), pending: String::new() }
    }

    pub fn is_interactive(&self) -> bool {
        self.editor.is_some()
    }

    /// The next query, or `None` at the end of the input.
    pub fn query(&mut self, engine: &Engine) -> io::Result<Option<String>> {
        loop {
            // A `;` that no choice was left for must not become the start of the next query.
            while self.take_semicolon() {}
            match engine.scan(&self.pending) {
                Scan::Complete(end) => return Ok(Some(self.take(end))),
                Scan::Blank => self.pending.clear(),
                _ => {}
            }
            if !self.read_line()? {
                // What is left lacks its full stop. From a pipe, it is a query all the same.
                let is_query = !self.pending.is_empty() && !self.is_interactive();
                return Ok(is_query.then(|| self.take(self.pending.len())));
            }
        }
    }

    /// Asks whether to look for another answer.
    pub fn wants_more(&mut self) -> io::Result<bool> {
        if self.is_interactive() {
            return ask_for_key();
        }
        while self.pending.trim().is_empty() && self.read_line()? {}
        Ok(self.take_semicolon())
    }

    fn take(&mut self, bytes: usize) -> String {
        let query = self.pending.drain(..bytes).as_str().trim().to_owned();
        if let Some(editor) = &mut self.editor {
            // History in memory cannot fail.
            _ = editor.add_history_entry(&query);
        }
        query
    }

    /// Takes the next line, if it holds only `;`.
    fn take_semicolon(&mut self) -> bool {
        let text = self.pending.trim_start();
        let (line, rest) = text.split_once('\n').unwrap_or((text, ""));
        let is_semicolon = line.trim_end() == ";";
        if is_semicolon {
            self.pending = rest.into();
        }
        is_semicolon
    }

    /// Adds a line to the pending text. Returns whether the input goes on.
    fn read_line(&mut self) -> io::Result<bool> {
        let Some(editor) = &mut self.editor else {
            let mut line = Vec::new();
            io::stdin().lock().read_until(b'\n', &mut line)?;
            self.pending += String::from_utf8_lossy(&line).trim_start_matches('\u{feff}');
            return Ok(!line.is_empty());
        };
        match editor.readline(if self.pending.is_empty() { "?- " } else { "|    " }) {
            Ok(line) => self.pending.extend([&line, "\n"]),
            Err(ReadlineError::Interrupted) => self.pending.clear(),
            Err(ReadlineError::Eof) => return Ok(false),
            Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {
                crate::report::message(&"the line is not UTF-8");
            }
            Err(error) => return Err(io::Error::other(error)),
        }
        Ok(true)
    }
}

/// Shows the hint until a key says whether to go on.
fn ask_for_key() -> io::Result<bool> {
    let mut out = io::stdout();
    let can_erase = takes_escapes(&out);
    let (dim, plain) = if has_colour(&out) { ("\x1b[2m", "\x1b[0m") } else { ("", "") };
    if can_erase {
        // Save the cursor, and keep the hint from wrapping, so that one erase removes it.
        write!(out, "\x1b7\x1b[?7l{dim}{HINT}{plain}\x1b[?7h\x1b8")?;
    } else {
        write!(out, "{HINT} ")?;
    }
    out.flush()?;
    let wants_more = loop {
        match Term::stdout().read_key_raw()? {
            Key::Char(';' | ' ' | 'n') | Key::Tab => break true,
            Key::Enter | Key::Escape | Key::CtrlC | Key::Char('.' | 'q' | '\x04') | Key::Unknown => {
                break false;
            }
            _ => {}
        }
    };
    write!(out, "{}", if can_erase { "\x1b[K" } else { "" })?;
    Ok(wants_more)
}
