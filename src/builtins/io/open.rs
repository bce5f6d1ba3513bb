//! Opening and closing streams.

use std::io::{self, ErrorKind};

use super::stream_terms::{Port, stream_term};
use crate::builtins::args;
use crate::builtins::options::{Setting, meaning, settings};
use crate::error::{Exception, Formal, Result};
use crate::stream::{Access, Buffering, Encoding, EofAction, Lock, Mode, Newline, Stream, StreamError};
use crate::system::{Builtin, Grant, Prolog};
use crate::term::names::{atom, functor};
use crate::term::{Atom, Cell, View};

pub const BUILTINS: &[Builtin] = &[
    test!(
        "open(+File, +Mode, -Stream)",
        |m, [file, mode, stream]: [Cell; 3]| open(m, [file, mode, stream, Cell::NIL]),
        "Opens a file to read, write or append."
    )
    .standard()
    .needs(Grant::Files),
    test!("open(+File, +Mode, -Stream, +Options)", open, "Opens a file to read, write or append.")
        .standard()
        .needs(Grant::Files),
    test!(
        "open_null_stream(-Stream)",
        open_null,
        "Opens an output stream that counts what it gets, and drops it."
    ),
    test!("close(+Stream)", |m, [stream]: [Cell; 1]| close(m, [stream, Cell::NIL]), "Closes a stream.")
        .standard(),
    test!("close(+Stream, +Options)", close, "Closes a stream; with force(true), whatever fails.").standard(),
];

/// The last is not in the standard.
pub const MODES: &[(&str, Mode)] =
    &[("read", Mode::Read), ("write", Mode::Write), ("append", Mode::Append), ("update", Mode::Update)];

/// Whether a stream is binary.
pub const TYPES: &[(&str, bool)] = &[("text", false), ("binary", true)];

pub const EOF_ACTIONS: &[(&str, EofAction)] =
    &[("error", EofAction::Error), ("eof_code", EofAction::EofCode), ("reset", EofAction::Reset)];

pub const ENCODINGS: &[(&str, Encoding)] = &[
    ("utf8", Encoding::Utf8),
    ("text", Encoding::Utf8),
    ("UTF-8", Encoding::Utf8),
    ("utf-8", Encoding::Utf8),
    ("octet", Encoding::Octet),
    ("iso_latin_1", Encoding::Latin1),
    ("ISO-8859-1", Encoding::Latin1),
    ("iso-8859-1", Encoding::Latin1),
    ("windows_1252", Encoding::Windows1252),
    ("ascii", Encoding::Ascii),
    ("utf16le", Encoding::Utf16Le),
    ("unicode_le", Encoding::Utf16Le),
    ("utf16be", Encoding::Utf16Be),
    ("unicode_be", Encoding::Utf16Be),
];

pub fn encoding_named(m: &Prolog, name: Cell) -> Result<Encoding> {
    args::atom(m, name)?;
    meaning(m, name, ENCODINGS).ok_or_else(|| Exception::domain("encoding", name))
}

/// The last is only for input.
pub const NEWLINES: &[(&str, Newline)] =
    &[("posix", Newline::Posix), ("dos", Newline::Dos), ("detect", Newline::Detect)];

pub fn newline_of(m: &Prolog, setting: &Setting, mode: Mode) -> Result<Newline> {
    setting.choice(m, if mode == Mode::Read { NEWLINES } else { &NEWLINES[..2] })
}

pub const BUFFERINGS: &[(&str, Buffering)] =
    &[("full", Buffering::Full), ("line", Buffering::Line), ("false", Buffering::None)];

const LOCKS: &[(&str, Option<Lock>)] = &[
    ("none", None),
    ("read", Some(Lock::Shared)),
    ("shared", Some(Lock::Shared)),
    ("write", Some(Lock::Exclusive)),
    ("exclusive", Some(Lock::Exclusive)),
];

const PERMISSIONS: &[(&str, u32)] =
    &[("read", 0o444), ("write", 0o666), ("execute", 0o111), ("default", 0o666), ("all", 0o777)];

fn permissions(m: &Prolog, list: Cell) -> Result<u32> {
    args::list(m, list)?.into_iter().try_fold(0, |bits, name| {
        args::atom(m, name)?;
        Ok(bits | meaning(m, name, PERMISSIONS).ok_or_else(|| Exception::domain("file_access", name))?)
    })
}

#[derive(Default)]
struct OpenOptions {
    binary: bool,
    reposition: bool,
    aliases: Vec<Atom>,
    eof_action: Option<EofAction>,
    encoding: Option<Encoding>,
    buffering: Option<Buffering>,
    mark: Option<bool>,
    newline: Option<Newline>,
    outlasts_abort: bool,
    access: Access,
}

impl OpenOptions {
    fn of(m: &Prolog, list: Cell, mode: Mode) -> Result<OpenOptions> {
        let mut options = OpenOptions::default();
        for setting in settings(m, list, "stream_option")? {
            match &*setting.name {
                "type" => options.binary = setting.choice(m, TYPES)?,
                "reposition" => options.reposition = setting.boolean(m)?,
                "alias" => options.aliases.push(setting.value.as_atom().ok_or_else(|| setting.invalid())?),
                "eof_action" => options.eof_action = Some(setting.choice(m, EOF_ACTIONS)?),
                "encoding" => options.encoding = Some(setting.choice(m, ENCODINGS)?),
                "buffer" => options.buffering = Some(setting.choice(m, BUFFERINGS)?),
                "bom" => options.mark = Some(setting.boolean(m)?),
                "newline" => options.newline = Some(newline_of(m, &setting, mode)?),
                "close_on_abort" => options.outlasts_abort = !setting.boolean(m)?,
                "lock" => options.access.lock = setting.choice(m, LOCKS)?,
                "wait" => options.access.is_impatient = !setting.boolean(m)?,
                "create" => options.access.permissions = Some(permissions(m, setting.value)?),
                "locale" => setting.choice(m, &[("default", ())])?,
                _ => setting.unknown(m)?,
            }
        }
        Ok(options)
    }

    fn apply(&self, stream: &mut Stream, iso: bool) -> Result<(), StreamError> {
        let encoding = self.encoding.unwrap_or(if self.binary { Encoding::Octet } else { Encoding::Utf8 });
        stream.set_encoding(encoding);
        (stream.binary, stream.takes_both) = (self.binary, (self.binary || !encoding.is_unicode()) && !iso);
        stream.newline = self.newline.filter(|_| !self.binary).unwrap_or(Newline::Posix);
        stream.eof_action =
            self.eof_action.unwrap_or(if iso { EofAction::Error } else { EofAction::EofCode });
        if let Some(buffering) = self.buffering {
            stream.set_buffering(buffering);
        }
        stream.closes_on_abort = !self.outlasts_abort;
        match stream.mode() {
            _ if self.binary => Ok(()),
            // Where each byte is a character, the first ones are no byte-order mark.
            Mode::Read if self.mark.unwrap_or(encoding.is_unicode()) => stream.expect_mark(),
            Mode::Write | Mode::Append | Mode::Update if self.mark == Some(true) => stream.write_mark(),
            _ => Ok(()),
        }
    }
}

fn open(m: &mut Prolog, [file, mode, result, options]: [Cell; 4]) -> Result<bool> {
    if file.is_var() {
        return Err(Exception::instantiation());
    }
    args::atom(m, mode)?;
    let options = OpenOptions::of(m, options, meaning(m, mode, MODES).unwrap_or(Mode::Read))?;
    if !result.is_var() {
        return Err(Formal::Uninstantiation(result).into());
    }
    let path = file_name(m, file)?;
    let mode = meaning(m, mode, if m.store.is_iso() { &MODES[..3] } else { MODES })
        .ok_or_else(|| Exception::domain("io_mode", mode))?;
    if let Some(alias) = options.aliases.iter().find(|&&alias| m.system.streams.by_alias(alias).is_some()) {
        return Err(refusal(m, "alias", alias.cell()));
    }
    let mut stream = Stream::open(&m.system.environment.path(&path), mode, options.access, &m.store.budget)?
        .map_err(|error| failure(file, &error))?;
    options.apply(&mut stream, m.store.is_iso()).map_err(|error| error.into_exception(&mut m.store, file))?;
    if options.reposition && !stream.can_reposition() {
        return Err(refusal(m, "reposition", atom::TRUE.cell()));
    }
    let id = m.system.streams.add(stream);
    let term = stream_term(&mut m.store, id);
    for alias in options.aliases {
        m.system.streams.set_alias(alias, id).map_err(|error| error.into_exception(&mut m.store, term))?;
    }
    Ok(m.store.unify(result, term))
}

fn open_null(m: &mut Prolog, [result]: [Cell; 1]) -> Result<bool> {
    if !result.is_var() {
        return Err(Formal::Uninstantiation(result).into());
    }
    let mut stream = Stream::from_writer(Box::new(io::sink()), Buffering::Full);
    stream.takes_both = true;
    let term = stream_term(&mut m.store, m.system.streams.add(stream));
    Ok(m.store.unify(result, term))
}

fn file_name(m: &Prolog, file: Cell) -> Result<std::sync::Arc<str>> {
    let name = match m.store.view(file) {
        View::Atom(_) | View::String(_) => args::atomic_text(m, file).ok(),
        View::Compound(..) if !m.store.is_iso() => args::text(m, file).ok(),
        _ => None,
    };
    name.ok_or_else(|| Exception::domain("source_sink", file))
}

/// The error for an option that cannot be met.
fn refusal(m: &mut Prolog, option: &str, value: Cell) -> Exception {
    Exception::permission("open", "source_sink", m.store.named(option, &[value]))
}

fn failure(file: Cell, error: &io::Error) -> Exception {
    match error.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory => Exception::existence("source_sink", file),
        ErrorKind::WouldBlock => {
            Exception::permission("lock", "source_sink", file).because("another has locked it")
        }
        _ => Exception::permission("open", "source_sink", file).because(error.to_string()),
    }
}

fn close(m: &mut Prolog, [stream, options]: [Cell; 2]) -> Result<bool> {
    if stream.is_var() {
        return Err(Exception::instantiation());
    }
    let mut force = false;
    for setting in settings(m, options, "close_option")? {
        match &*setting.name {
            "force" => force = setting.boolean(m)?,
            _ => setting.unknown(m)?,
        }
    }
    if let Some(sides) = m.store.args_of::<2>(stream, functor::STREAM_PAIR) {
        let open = Vec::from_iter(sides.into_iter().filter_map(|side| Port::named(m, side).ok()));
        return open.into_iter().try_fold(true, |_, port| close_port(m, port, force));
    }
    close_port(m, Port::named(m, stream)?, force)
}

fn close_port(m: &mut Prolog, port: Port, force: bool) -> Result<bool> {
    match m.system.streams.close(port.id) {
        Err(error) if !force => Err(port.exception(m, error)),
        _ => Ok(true),
    }
}
