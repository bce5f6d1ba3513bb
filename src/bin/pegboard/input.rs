//! What the REPL reads: queries, and whether another answer is wanted.

use std::io::{self, BufRead, IsTerminal};

use pegboard::{Engine, Error, Scan, Term};
use rustyline::error::ReadlineError;

use crate::editor::{Editor, UNFINISHED};
use crate::keys::{self, Wish};

/// What stands for bytes that are not UTF-8 in the pending text.
const BAD_BYTES: &str = "\0";

pub struct Input {
    /// The line editor, if someone is at a terminal.
    editor: Option<Editor>,
    /// Text that has been read and not yet used.
    pending: String,
    /// How many lines have come from a pipe.
    lines: usize,
}

impl Input {
    pub fn open() -> Input {
        let is_terminal = io::stdin().is_terminal() && io::stdout().is_terminal();
        Input {
            editor: is_terminal.then(Editor::open).and_then(Result::ok),
            pending: String::new(),
            lines: 0,
        }
    }

    pub fn is_interactive(&self) -> bool {
        self.editor.is_some()
    }

    /// The next query, or `None` at the end of the input.
    pub fn query(&mut self, engine: &mut Engine, prompt: &str) -> io::Result<Option<String>> {
        while let Some(query) = self.next_text(engine, prompt)? {
            if !query.contains(BAD_BYTES) || are_in_comments(engine, &query) {
                return Ok(Some(query));
            }
            crate::report::message(&format_args!(
                "syntax error: the query that ends at line {} is not UTF-8; convert the input, as with \
                 `iconv -f windows-1252 -t utf-8`",
                self.lines
            ));
        }
        Ok(None)
    }

    fn next_text(&mut self, engine: &Engine, prompt: &str) -> io::Result<Option<String>> {
        loop {
            // A `;` that no choice was left for must not become the start of the next query.
            while self.take_semicolon() {}
            match engine.scan(&self.pending) {
                Scan::Complete(end) => return Ok(Some(self.take(end))),
                Scan::Blank => self.pending.clear(),
                _ => {}
            }
            if !self.edit_line(engine, prompt)? {
                // What is left lacks its full stop. From a pipe, it is a query all the same.
                let is_query = !self.pending.is_empty() && !self.is_interactive();
                return Ok(is_query.then(|| self.take(self.pending.len())));
            }
        }
    }

    /// Asks whether to look for another answer.
    pub fn wish(&mut self) -> io::Result<Wish> {
        if self.is_interactive() {
            return keys::ask();
        }
        while self.pending.trim().is_empty() && self.read_line()? {}
        Ok(if self.take_semicolon() { Wish::Next } else { Wish::None })
    }

    /// A line for `[user]` from the terminal, or `None` at Ctrl-D. What was pasted with the query comes first.
    pub fn program_line(&mut self) -> Result<Option<String>, Error> {
        if self.pending.trim().is_empty() {
            self.pending = match self.editor.as_mut().map(|editor| editor.read_line("|: ", "", None)) {
                Some(Ok(line)) => line + "\n",
                Some(Err(ReadlineError::Interrupted)) => {
                    return Err(Error::exception(Term::atom("$aborted")));
                }
                _ => return Ok(None),
            };
        }
        let end = self.pending.find('\n').map_or(self.pending.len(), |at| at + 1);
        Ok(Some(self.pending.drain(..end).as_str().trim_end_matches('\n').into()))
    }

    fn take(&mut self, bytes: usize) -> String {
        let query = self.pending.drain(..bytes).as_str().trim().to_owned();
        if let Some(editor) = &mut self.editor {
            editor.remember(&query);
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
        let mut line = Vec::new();
        io::stdin().lock().read_until(b'\n', &mut line)?;
        self.lines += usize::from(!line.is_empty());
        for chunk in line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).utf8_chunks() {
            self.pending.extend([chunk.valid(), if chunk.invalid().is_empty() { "" } else { BAD_BYTES }]);
        }
        Ok(!line.is_empty())
    }

    /// The same, through the editor if there is one.
    fn edit_line(&mut self, engine: &Engine, prompt: &str) -> io::Result<bool> {
        let Some(editor) = &mut self.editor else { return self.read_line() };
        let is_first = self.pending.is_empty();
        match editor.read_line(if is_first { prompt } else { "|    " }, &self.pending, Some(engine)) {
            Ok(line) if !is_first && line.trim().is_empty() => {
                self.pending.extend([&line, "\n"]);
                crate::report::note(&UNFINISHED.trim_start_matches("% "));
            }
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

/// Whether a query reads the same, whichever letter its bad bytes are.
fn are_in_comments(engine: &mut Engine, query: &str) -> bool {
    let test = engine.query("term_to_atom(One, A), term_to_atom(Other, B), =@=(One, Other)");
    let [a, b] = ["a", "b"].map(|letter| query.replace(BAD_BYTES, letter));
    test.bind("A", a).bind("B", b).succeeds().unwrap_or(false)
}
