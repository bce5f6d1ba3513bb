//! The line editor: its history, completion and hint.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::path::PathBuf;
use std::{env, fs};

use pegboard::Engine;
use rustyline::completion::{Completer, Pair};
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::{Hint, Hinter};
use rustyline::history::FileHistory;
use rustyline::validate::Validator;
use rustyline::{ColorMode, CompletionType, Config, Context, Helper};

use crate::colour::{self, has_colour};

const HISTORY_SIZE: usize = 2000;
pub const UNFINISHED: &str = "% A query ends with a full stop. Ctrl-C drops it.";

pub struct Editor {
    editor: rustyline::Editor<Assistant, FileHistory>,
    history: Option<PathBuf>,
}

/// What helps with one line.
struct Assistant {
    /// A fork of the engine, to ask for completions.
    engine: Option<RefCell<Engine>>,
    /// The earlier lines of the query.
    before: String,
    /// A line that has been entered keeps no mark on a bracket.
    marks_bracket: Cell<bool>,
}

impl Editor {
    pub fn open() -> rustyline::Result<Editor> {
        let colours = if has_colour(&std::io::stdout()) { ColorMode::Enabled } else { ColorMode::Disabled };
        let config = Config::builder()
            .max_history_size(HISTORY_SIZE)?
            .completion_type(CompletionType::List)
            .completion_show_all_if_ambiguous(true)
            .color_mode(colours);
        let (mut editor, history) = (rustyline::Editor::with_config(config.build())?, history_file());
        // There is none at first.
        _ = history.as_ref().map(|file| editor.load_history(file));
        Ok(Editor { editor, history })
    }

    pub fn read_line(
        &mut self,
        prompt: &str,
        before: &str,
        engine: Option<&Engine>,
    ) -> rustyline::Result<String> {
        let engine = engine.map(|engine| RefCell::new(engine.fork()));
        self.editor.set_helper(Some(Assistant { engine, before: before.into(), marks_bracket: true.into() }));
        let line = self.editor.readline(prompt);
        // A fork that lived on would make the engine copy what it changes.
        self.editor.set_helper(None);
        line
    }

    /// Saves at once, since the query may be the last that the process runs.
    pub fn remember(&mut self, query: &str) {
        _ = self.editor.add_history_entry(query);
        let Some(file) = &self.history else { return };
        _ = file.parent().map(fs::create_dir_all);
        if let Err(error) = self.editor.append_history(file) {
            crate::report::note(&format_args!("The history cannot be saved in {}: {error}", file.display()));
            self.history = None;
        }
    }
}

fn history_file() -> Option<PathBuf> {
    let path = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    if env::var_os("PEGBOARD_HISTORY").is_some() {
        return path("PEGBOARD_HISTORY");
    }
    let folder = path(if cfg!(windows) { "LOCALAPPDATA" } else { "XDG_STATE_HOME" });
    Some(folder.or_else(|| Some(env::home_dir()?.join(".local/state")))?.join("pegboard/history"))
}

impl Completer for Assistant {
    type Candidate = Pair;

    fn complete(&self, line: &str, cursor: usize, _: &Context) -> rustyline::Result<(usize, Vec<Pair>)> {
        let text = self.before.clone() + &line[..cursor];
        let all =
            self.engine.as_ref().map(|engine| engine.borrow_mut().completions(&text)).unwrap_or_default();
        // Earlier lines cannot be changed.
        let Some(start) = all.first().and_then(|first| first.start.checked_sub(self.before.len())) else {
            return Ok((cursor, Vec::new()));
        };
        Ok((
            start,
            all.into_iter().map(|it| Pair { display: it.label, replacement: it.replacement }).collect(),
        ))
    }
}

/// A hint that the right arrow does not insert.
struct Unfinished;

impl Hint for Unfinished {
    fn display(&self) -> &str {
        UNFINISHED
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

impl Hinter for Assistant {
    type Hint = Unfinished;

    fn hint(&self, line: &str, _: usize, _: &Context) -> Option<Unfinished> {
        (line.is_empty() && !self.before.is_empty()).then_some(Unfinished)
    }
}

impl Highlighter for Assistant {
    fn highlight<'l>(&self, line: &'l str, cursor: usize) -> Cow<'l, str> {
        colour::highlight(line, self.marks_bracket.get().then_some(cursor)).into()
    }

    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        colour::paint(colour::DIM, hint).into()
    }

    fn highlight_char(&self, _: &str, _: usize, kind: CmdKind) -> bool {
        self.marks_bracket.set(kind != CmdKind::ForcedRefresh);
        true
    }
}

impl Validator for Assistant {}

impl Helper for Assistant {}
