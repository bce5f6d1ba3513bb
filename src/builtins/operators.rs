//! Changing the syntax: operators and character conversion.

use super::alternatives::each_row;
use super::args;
use crate::error::{Exception, Result};
use crate::machine::Flow;
use crate::syntax::{Fixity, MAX_PRIORITY, Operators, Specifier};
use crate::system::{Builtin, Prolog};
use crate::term::names::{atom, functor};
use crate::term::{Atom, Cell};

pub const BUILTINS: &[Builtin] = &[
    test!("op(+Priority, +Type, +Names)", op, "Defines operators, or removes them at priority 0.").standard(),
    control!("current_op(?Priority, ?Type, ?Name)", current_op, "Name is an operator.").standard(),
    test!("char_conversion(+From, +To)", char_conversion, "Makes From read as To outside quotes.").standard(),
    control!("current_char_conversion(?From, ?To)", current_conversion, "From reads as To.").standard(),
];

fn priority_of(term: Cell) -> Result<u16> {
    let priority = term.as_int().and_then(|priority| priority.try_into().ok());
    priority
        .filter(|&priority| priority <= MAX_PRIORITY)
        .ok_or_else(|| Exception::domain("operator_priority", term))
}

fn specifier_of(m: &Prolog, term: Cell) -> Result<Specifier> {
    let name = m.store.text(args::atom(m, term)?);
    Specifier::from_name(name).ok_or_else(|| Exception::domain("operator_specifier", term))
}

/// There is one table of operators at a time, whatever module stands before a name.
fn unqualified(m: &Prolog, term: Cell) -> Cell {
    if m.host.iso { term } else { m.store.strip_module(atom::USER, term).1 }
}

fn op(m: &mut Prolog, [priority, specifier, names]: [Cell; 3]) -> Result<bool> {
    if priority.is_var() || specifier.is_var() {
        return Err(Exception::instantiation());
    }
    let is_for_all = m.store.args_of::<2>(names, functor::COLON).is_some();
    let names = match unqualified(m, names) {
        Cell::NIL if !m.host.iso => Vec::new(),
        name if name.as_atom().is_some() => vec![name],
        names => args::list(m, names)?,
    };
    let names: Vec<Atom> =
        names.into_iter().map(|name| args::atom(m, unqualified(m, name))).collect::<Result<_>>()?;
    args::big_integer(m, priority)?;
    let (priority, specifier) = (priority_of(priority)?, specifier_of(m, specifier)?);
    names.iter().try_for_each(|&name| check_definition(m, name, priority, specifier))?;
    // One such as `user:Name` outlasts the module files that are being loaded.
    let outer = m.host.loading.stack.iter_mut().filter_map(|load| load.outer_operators.as_mut());
    for table in outer.filter(|_| is_for_all).chain([&mut m.host.syntax.ops]) {
        names.iter().for_each(|&name| table.set(name, priority, specifier));
    }
    Ok(true)
}

fn check_definition(m: &Prolog, name: Atom, priority: u16, specifier: Specifier) -> Result<()> {
    // In the standard, no name is both infix and postfix.
    let rival = match specifier.fixity() {
        Fixity::Prefix => None,
        Fixity::Infix => m.host.syntax.ops.get(name, Fixity::Postfix),
        Fixity::Postfix => m.host.syntax.ops.get(name, Fixity::Infix),
    };
    if Operators::allows(name, priority, specifier) && !(m.host.iso && priority > 0 && rival.is_some()) {
        return Ok(());
    }
    Err(Exception::permission(if name == atom::COMMA { "modify" } else { "create" }, "operator", name.cell()))
}

fn current_op(m: &mut Prolog, [priority, specifier, name]: [Cell; 3]) -> Result<Flow> {
    let name = unqualified(m, name);
    args::optional(m, priority, |_, priority| priority_of(priority))?;
    args::optional(m, specifier, specifier_of)?;
    let given = args::optional(m, name, args::atom)?;
    let ops = m.host.syntax.ops.iter().filter(|&(name, _)| given.is_none_or(|given| given == name));
    let rows: Vec<_> = ops
        .map(|(name, op)| [Cell::int(op.priority.into()), m.store.atom(op.specifier.name()), name.cell()])
        .collect();
    Ok(each_row(m, [priority, specifier, name], rows))
}

fn char_conversion(m: &mut Prolog, [from, to]: [Cell; 2]) -> Result<bool> {
    if from.is_var() || to.is_var() {
        return Err(Exception::instantiation());
    }
    let character = |term| {
        args::character(m, term)
            .map_err(|error| if m.host.iso { Exception::representation("character") } else { error })
    };
    let (from, to) = (character(from)?, character(to)?);
    m.host.syntax.set_conversion(from, to);
    Ok(true)
}

/// With `From` unbound, this gives only the characters that read as another.
fn current_conversion(m: &mut Prolog, [from, to]: [Cell; 2]) -> Result<Flow> {
    let given = args::optional(m, from, args::character)?;
    args::optional(m, to, args::character)?;
    let pairs: Vec<_> = match given {
        Some(from) => vec![(from, m.host.syntax.conversion(from))],
        None => m.host.syntax.conversions().collect(),
    };
    let rows: Vec<_> = pairs
        .into_iter()
        .map(|(from, to)| [from, to].map(|c| m.store.atom(c.encode_utf8(&mut [0; 4]))))
        .collect();
    Ok(each_row(m, [from, to], rows))
}
