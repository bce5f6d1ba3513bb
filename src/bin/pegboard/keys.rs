//! Single keys: the one that follows an answer, and that of `get_single_char/1`.

use std::io::{self, Write};

use console::{Key, Term};
use pegboard::{Engine, Error};

use crate::colour::{self, has_colour, takes_escapes};
use crate::status::Status;

const HINT: &str = "  (; for more, a for all, Enter to stop)";

/// How many more answers are wanted.
#[derive(Clone, Copy, PartialEq)]
pub enum Wish {
    None,
    Next,
    All,
}

/// Shows the hint until a key says whether to go on.
pub fn ask() -> io::Result<Wish> {
    let mut out = io::stdout();
    let can_erase = takes_escapes(&out);
    let hint = if has_colour(&out) { colour::paint(colour::DIM, HINT) } else { HINT.into() };
    if can_erase {
        // Save the cursor, and keep the hint from wrapping, so that one erase removes it.
        write!(out, "\x1b7\x1b[?7l{hint}\x1b[?7h\x1b8")?;
    } else {
        write!(out, "{hint} ")?;
    }
    out.flush()?;
    let wish = loop {
        match Term::stdout().read_key_raw()? {
            Key::Char(';' | ' ' | 'n') | Key::Tab => break Wish::Next,
            Key::Char('a') => break Wish::All,
            Key::Enter | Key::Escape | Key::CtrlC | Key::Char('.' | 'q' | '\x04') | Key::Unknown => {
                break Wish::None;
            }
            _ => {}
        }
    };
    write!(out, "{}", if can_erase { "\x1b[K" } else { "" })?;
    Ok(wish)
}

/// Lets `get_single_char/1` take a key without Enter, if there is a terminal for output too.
pub fn offer(engine: &mut Engine, status: Status) -> Result<(), Error> {
    let terminal = [Term::stdout(), Term::stderr()].into_iter().find(Term::is_term);
    let Some(terminal) = terminal else { return Ok(()) };
    engine.set_key_reader(move || status.aside(|| read_key(&terminal)))
}

fn read_key(terminal: &Term) -> Option<char> {
    loop {
        return match terminal.read_key_raw() {
            Ok(Key::Char('\x04') | Key::Unknown) | Err(_) => None,
            Ok(Key::Char(c)) => Some(c),
            Ok(Key::CtrlC) => Some('\x03'),
            Ok(Key::Tab) => Some('\t'),
            Ok(Key::Enter) => Some('\n'),
            Ok(Key::Escape) => Some('\x1b'),
            Ok(Key::Backspace) => Some('\x7f'),
            Ok(_) => continue,
        };
    }
}
