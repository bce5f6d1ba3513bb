//! Writing terms.

use super::options::{Setting, settings};
use super::stream_terms::Port;
use crate::error::{Exception, Result};
use crate::stream::Direction::Output;
use crate::syntax::{MAX_PRIORITY, WriteOptions, is_symbol, is_variable_name, write_term};
use crate::system::{Builtin, Prolog};
use crate::term::names::functor;
use crate::term::{Cell, ListEnd, View};

pub const BUILTINS: &[Builtin] = &[
    test!("write(@Term)", write, "Writes a term for people to read.").standard(),
    test!("write(+Stream, @Term)", write, "Writes a term for people to read.").standard(),
    test!("writeln(@Term)", writeln, "Writes a term and ends the line."),
    test!("writeln(+Stream, @Term)", writeln, "Writes a term and ends the line."),
    test!("writeq(@Term)", writeq, "Writes a term, with quotes where they are needed.").standard(),
    test!("writeq(+Stream, @Term)", writeq, "Writes a term, with quotes where they are needed.").standard(),
    test!("print(@Term)", writeq, "Writes a term as writeq/1 does."),
    test!("print(+Stream, @Term)", writeq, "Writes a term as writeq/2 does."),
    test!("write_canonical(@Term)", canonical, "Writes a term with quotes and no operators.").standard(),
    test!("write_canonical(+Stream, @Term)", canonical, "Writes with quotes and no operators.").standard(),
    test!("write_term(@Term, +Options)", write_with, "Writes a term as the options say.").standard(),
    test!("write_term(+Stream, @Term, +Options)", write_with, "Writes a term as the options say.").standard(),
];

fn write(m: &mut Prolog, args: &[Cell]) -> Result<bool> {
    put(m, args, append_plain)
}

fn writeln(m: &mut Prolog, args: &[Cell]) -> Result<bool> {
    put(m, args, |out, m, term| append_plain(out, m, term).map(|()| out.push('\n')))
}

fn writeq(m: &mut Prolog, args: &[Cell]) -> Result<bool> {
    put(m, args, |out, m, term| append(out, m, term, &WriteOptions::writeq()))
}

fn canonical(m: &mut Prolog, args: &[Cell]) -> Result<bool> {
    put(m, args, |out, m, term| append(out, m, term, &WriteOptions::canonical()))
}

fn write_with(m: &mut Prolog, args: &[Cell]) -> Result<bool> {
    let (port, [term, options]) = Port::of_text(m, Output, args)?;
    let mut text = String::new();
    append_with(&mut text, m, term, options)?;
    port.write(m, &text)
}

#[inline]
fn put(
    m: &mut Prolog,
    args: &[Cell],
    show: impl Fn(&mut String, &Prolog, Cell) -> Result<()>,
) -> Result<bool> {
    let (port, [term]) = Port::split(m, Output, args)?;
    let mut text = m.host.streams.take_scratch();
    show(&mut text, m, term)?;
    port.write(m, &text)?;
    m.host.streams.keep_scratch(text);
    Ok(true)
}

pub fn append(out: &mut String, m: &Prolog, term: Cell, options: &WriteOptions) -> Result<()> {
    Ok(write_term(out, &m.store, &m.host.syntax, term, options)?)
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

/// Appends a term as `write_term/2` shows it with this list of options.
pub fn append_with(out: &mut String, m: &Prolog, term: Cell, list: Cell) -> Result<()> {
    let (mut options, mut full_stop, mut newline) = (WriteOptions::default(), false, false);
    for setting in settings(m, list, "write_option")? {
        match &*setting.name {
            "quoted" => options.quoted = setting.boolean(m)?,
            "ignore_ops" => options.ignore_ops = setting.boolean(m)?,
            "numbervars" => options.numbervars = setting.boolean(m)?,
            "variable_names" => options.variable_names = variable_names(m, &setting)?,
            "max_depth" => options.max_depth = setting.count(m)?,
            "spacing" => {
                options.spacing = setting.choice(m, &[("standard", false), ("next_argument", true)])?
            }
            "priority" => {
                let priority =
                    u16::try_from(setting.count(m)?).ok().filter(|&priority| priority <= MAX_PRIORITY);
                options.priority = priority.ok_or_else(|| setting.invalid())?;
            }
            "fullstop" => full_stop = setting.boolean(m)?,
            "nl" => newline = setting.boolean(m)?,
            _ => setting.unknown(m)?,
        }
    }
    append(out, m, term, &options)?;
    if full_stop {
        out.push_str(if out.ends_with(is_symbol) { " ." } else { "." });
    }
    out.extend((full_stop || newline).then_some(if newline { '\n' } else { ' ' }));
    Ok(())
}

fn variable_names(m: &Prolog, setting: &Setting) -> Result<Vec<(String, Cell)>> {
    let named = |item: Cell| match m.store.args_of(item, functor::UNIFY) {
        Some([name, var]) if let Some(atom) = name.as_atom() => match m.store.text(atom) {
            text if m.host.iso || is_variable_name(text) => Ok((text.into(), var)),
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
