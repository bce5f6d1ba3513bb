//! Writing terms.

use super::stream_terms::{Port, stream_term};
use crate::builtins::args;
use crate::builtins::options::{Setting, settings};
use crate::error::{Exception, Result};
use crate::machine::Flow;
use crate::stream::Direction::Output;
use crate::stream::Encoding;
use crate::syntax::{MAX_PRIORITY, WriteOptions, is_symbol, is_variable_name, write_term};
use crate::system::{Builtin, Prolog, syntax_of};
use crate::term::names::{atom, functor};
use crate::term::{Atom, Cell, ListEnd, View};

pub const BUILTINS: &[Builtin] = &[
    test!("write(@Term)", write, "Writes a term for people to read.").standard(),
    test!("write(+Stream, @Term)", write, "Writes a term for people to read.").standard(),
    test!("writeln(@Term)", writeln, "Writes a term and ends the line."),
    test!("writeln(+Stream, @Term)", writeln, "Writes a term and ends the line."),
    test!("writeq(@Term)", writeq, "Writes a term, with quotes where they are needed.").standard(),
    test!("writeq(+Stream, @Term)", writeq, "Writes a term, with quotes where they are needed.").standard(),
    control!("print(@Term)", print, "Writes a term with quotes, and lets portray/1 write any part of it."),
    control!(
        "print(+Stream, @Term)",
        print,
        "Writes a term with quotes, and lets portray/1 write any part of it."
    ),
    test!(
        "$write_portrayed(+Stream, @Term, +Options)",
        write_portrayed,
        "Writes what '$portray'/2 has made."
    ),
    test!("write_canonical(@Term)", canonical, "Writes a term with quotes and no operators.").standard(),
    test!("write_canonical(+Stream, @Term)", canonical, "Writes with quotes and no operators.").standard(),
    control!("write_term(@Term, +Options)", write_with, "Writes a term as the options say.").standard(),
    control!("write_term(+Stream, @Term, +Options)", write_with, "Writes a term as the options say.")
        .standard(),
];

fn write(m: &mut Prolog, args: &[Cell]) -> Result<bool> {
    put(m, args, |out, m, term, _| append_plain(out, m, term))
}

fn writeln(m: &mut Prolog, args: &[Cell]) -> Result<bool> {
    put(m, args, |out, m, term, _| append_plain(out, m, term).map(|()| out.push('\n')))
}

fn writeq(m: &mut Prolog, args: &[Cell]) -> Result<bool> {
    put_quoted(m, args, WriteOptions::writeq)
}

fn canonical(m: &mut Prolog, args: &[Cell]) -> Result<bool> {
    put_quoted(m, args, WriteOptions::canonical)
}

fn print(m: &mut Prolog, args: &[Cell]) -> Result<Flow> {
    if !can_portray(m) {
        return put_quoted(m, args, WriteOptions::print).map(Flow::from);
    }
    let (port, [term]) = Port::of_text(m, Output, args)?;
    let options = ["quoted", "portray"].map(|name| m.store.named(name, &[atom::TRUE.cell()]));
    let options = m.store.list(&options);
    Ok(portray_and_write(m, port, [term, Cell::NIL, options]))
}

fn write_with(m: &mut Prolog, args: &[Cell]) -> Result<Flow> {
    let (port, [term, list]) = Port::of_text(m, Output, args)?;
    let (style, mut text) = (Style::of(m, list, port.final_encoding(m))?, String::new());
    if style.calls_a_hook(m) {
        return Ok(portray_and_write(m, port, [term, style.portray_goal.unwrap_or(Cell::NIL), list]));
    }
    style.append(&mut text, m, term)?;
    port.write(m, &text).map(Flow::from)
}

/// Whether the program has a `portray/1`, or has asked for that of the library.
pub fn can_portray(m: &Prolog) -> bool {
    m.program.flags.portrays_text
        || m.db().resolve(atom::USER, functor::PORTRAY).is_some_and(|(_, hook)| !hook.clauses().is_empty())
}

/// The writer cannot call a goal halfway, so the hook sees the whole term first. `[]` stands for `portray/1`.
#[cold]
fn portray_and_write(m: &mut Prolog, port: Port, [term, hook, options]: [Cell; 3]) -> Flow {
    let (module, store) = (m.module(), &mut m.store);
    let (stream, shown) = (stream_term(store, port.id), store.new_var());
    let hook = if hook == Cell::NIL { hook } else { store.qualified(module, hook) };
    let goals = [
        store.named("$portray", &[stream, hook, options, term, shown]),
        store.named("$write_portrayed", &[stream, shown, options]),
    ];
    Flow::Call(store.compound(functor::COMMA, &goals))
}

fn write_portrayed(m: &mut Prolog, [stream, term, list]: [Cell; 3]) -> Result<bool> {
    let port = Port::named(m, stream)?;
    let (mut style, mut text) = (Style::of(m, list, port.final_encoding(m))?, String::new());
    style.options.portrayed = true;
    style.append(&mut text, m, term)?;
    port.write(m, &text)
}

fn put_quoted(m: &mut Prolog, args: &[Cell], options: fn() -> WriteOptions) -> Result<bool> {
    put(m, args, |out, m, term, port| append(out, m, term, &options().within(port.final_encoding(m))))
}

#[inline]
fn put(
    m: &mut Prolog,
    args: &[Cell],
    show: impl Fn(&mut String, &Prolog, Cell, Port) -> Result<()>,
) -> Result<bool> {
    let (port, [term]) = Port::split(m, Output, args)?;
    let mut text = m.system.streams.take_scratch();
    show(&mut text, m, term, port)?;
    port.write(m, &text)?;
    m.system.streams.keep_scratch(text);
    Ok(true)
}

pub fn append(out: &mut String, m: &Prolog, term: Cell, options: &WriteOptions) -> Result<()> {
    Ok(write_term(out, &m.store, &m.program.syntax, term, options)?)
}

/// Appends a term as `write/1` shows it.
#[inline]
pub fn append_plain(out: &mut String, m: &Prolog, term: Cell) -> Result<()> {
    match m.store.view(term) {
        View::Atom(name) => out.push_str(m.store.text(name)),
        View::String(text) => out.push_str(text),
        _ => append(out, m, term, &WriteOptions::write())?,
    }
    Ok(())
}

/// Appends a term as `write_term/2` shows it with this list of options. Returns whether it could do without a hook.
pub fn append_with(out: &mut String, m: &Prolog, term: Cell, list: Cell, encoding: Encoding) -> Result<bool> {
    let style = Style::of(m, list, encoding)?;
    if style.calls_a_hook(m) { Ok(false) } else { style.append(out, m, term).map(|()| true) }
}

/// What the options of `write_term/2` say.
#[derive(Default)]
struct Style {
    options: WriteOptions,
    module: Option<Atom>,
    portrays: bool,
    portray_goal: Option<Cell>,
    /// What to raise if the term has attributes, which were asked for and cannot be written.
    attributes: Option<Cell>,
    full_stop: bool,
    newline: bool,
}

impl Style {
    fn of(m: &Prolog, list: Cell, encoding: Encoding) -> Result<Style> {
        let (mut style, mut numbervars, mut braces) = (Style::default(), None, None);
        let options = &mut style.options;
        (options.unicode_escapes, options.encoding) = (true, encoding);
        for setting in settings(m, list, "write_option")? {
            match &*setting.name {
                "quoted" => options.quoted = setting.boolean(m)?,
                "ignore_ops" => options.ignore_ops = setting.boolean(m)?,
                "numbervars" => numbervars = Some(setting.boolean(m)?),
                "variable_names" => options.variable_names = variable_names(m, &setting)?,
                "max_depth" => options.max_depth = setting.count(m)?,
                "no_lists" | "dotlists" => options.no_lists = setting.boolean(m)?,
                "character_escapes_unicode" => options.unicode_escapes = setting.boolean(m)?,
                "spacing" => {
                    options.spacing = setting.choice(m, &[("standard", false), ("next_argument", true)])?
                }
                "priority" => {
                    let priority =
                        u16::try_from(setting.count(m)?).ok().filter(|&priority| priority <= MAX_PRIORITY);
                    options.priority = priority.ok_or_else(|| setting.invalid())?;
                }
                "portray" | "portrayed" => style.portrays = setting.boolean(m)?,
                "portray_goal" => style.portray_goal = Some(setting.value),
                "module" => style.module = Some(args::atom(m, setting.value)?),
                "brace_terms" => braces = Some(setting.boolean(m)?),
                "attributes" if !m.store.is_iso() => {
                    style.attributes = setting.only(m, "ignore").is_err().then_some(setting.value)
                }
                "character_escapes" => setting.only(m, "true")?,
                "back_quotes" => setting.only(m, "codes")?,
                "partial" => setting.only(m, "false")?,
                "fullstop" => style.full_stop = setting.boolean(m)?,
                "nl" => style.newline = setting.boolean(m)?,
                _ => setting.unknown(m)?,
            }
        }
        options.numbervars = numbervars.unwrap_or(style.portrays);
        options.no_braces = options.ignore_ops && braces == Some(false);
        Ok(style)
    }

    fn calls_a_hook(&self, m: &Prolog) -> bool {
        self.portray_goal.is_some() || self.portrays && can_portray(m)
    }

    fn append(&self, out: &mut String, m: &Prolog, term: Cell) -> Result<()> {
        let is_attributed = |part: Cell| part.is_var() && part.has_attributes();
        if let Some(how) = self.attributes.filter(|_| m.store.any_subterm(term, is_attributed)) {
            return Err(Exception::domain("attributes", how).because("copy_term/3 gives them as goals"));
        }
        let syntax = syntax_of(m, self.module.unwrap_or(atom::USER));
        write_term(out, &m.store, &syntax, term, &self.options)?;
        if self.full_stop {
            out.push_str(if out.ends_with(is_symbol) { " ." } else { "." });
        }
        out.extend((self.full_stop || self.newline).then_some(if self.newline { '\n' } else { ' ' }));
        Ok(())
    }
}

fn variable_names(m: &Prolog, setting: &Setting) -> Result<Vec<(String, Cell)>> {
    let named = |item: Cell| match m.store.args_of(item, functor::UNIFY) {
        Some([name, var]) if let Some(atom) = name.as_atom() => match m.store.text(atom) {
            text if m.store.is_iso() || is_variable_name(text) => Ok((text.into(), var)),
            _ => Err(Exception::domain("variable_name", name)),
        },
        pair if pair.map_or(item, |[name, _]| name).is_var() => Err(Exception::instantiation()),
        _ => Err(setting.invalid()),
    };
    match m.store.list_items(setting.value) {
        (items, ListEnd::Nil) => items.into_iter().map(named).collect(),
        (_, ListEnd::Var(_)) => Err(Exception::instantiation()),
        _ => Err(setting.invalid()),
    }
}
