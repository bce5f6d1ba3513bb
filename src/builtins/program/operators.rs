//! Changing the syntax: operators and character conversion.

use crate::builtins::alternatives::each_row;
use crate::builtins::args;
use crate::error::{Exception, Result};
use crate::machine::Flow;
use crate::program;
use crate::syntax::{Fixity, MAX_PRIORITY, Operator, Operators, Specifier};
use crate::system::{Builtin, Prolog, define_operators, syntax_of};
use crate::term::names::atom;
use crate::term::{Atom, Cell};

pub const BUILTINS: &[Builtin] = &[
    test!("op(+Priority, +Type, :Names)", op, "Defines operators, or removes them at priority 0, for the module that is being loaded or else for all.").guarded().standard(),
    control!("current_op(?Priority, ?Type, :Name)", current_op, "Name is an operator.").pure().standard(),
    test!("char_conversion(+From, +To)", char_conversion, "Makes From read as To outside quotes.").guarded().standard(),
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

/// The module that stands before some names, or else the one whose text is being loaded.
fn with_module(m: &Prolog, names: Cell) -> (Atom, Cell) {
    let module = m.system.loading.source_module();
    if m.store.is_iso() { (module, names) } else { m.store.strip_module(module, names) }
}

fn op(m: &mut Prolog, [priority, specifier, names]: [Cell; 3]) -> Result<bool> {
    if priority.is_var() || specifier.is_var() {
        return Err(Exception::instantiation());
    }
    let (module, names) = with_module(m, names);
    let names = match names {
        Cell::NIL if !m.store.is_iso() => Vec::new(),
        name if name.as_atom().is_some() => vec![name],
        names => args::list(m, names)?,
    };
    let named = |name| {
        let (module, name) =
            if m.store.is_iso() { (module, name) } else { m.store.strip_module(module, name) };
        let module = program::module_to_change(m, if module == atom::SYSTEM { atom::USER } else { module })?;
        Ok((module, args::atom(m, name)?))
    };
    let names: Vec<(Atom, Atom)> = names.into_iter().map(named).collect::<Result<_>>()?;
    args::big_integer(m, priority)?;
    let op = Operator { priority: priority_of(priority)?, specifier: specifier_of(m, specifier)? };
    names.iter().try_for_each(|&(module, name)| check_definition(m, module, name, op))?;
    names.into_iter().for_each(|(module, name)| define_operators(m, module, &[(name, op)]));
    Ok(true)
}

fn check_definition(m: &Prolog, module: Atom, name: Atom, op: Operator) -> Result<()> {
    program::check_not_library(m, module)?;
    let (Operator { priority, specifier }, ops) = (op, syntax_of(m, module).ops);
    // In the standard, no name is both infix and postfix.
    let rival = match specifier.fixity() {
        Fixity::Prefix => None,
        Fixity::Infix => ops.get(name, Fixity::Postfix),
        Fixity::Postfix => ops.get(name, Fixity::Infix),
    };
    if Operators::allows(name, priority, specifier) && !(m.store.is_iso() && priority > 0 && rival.is_some())
    {
        return Ok(());
    }
    Err(Exception::permission(if name == atom::COMMA { "modify" } else { "create" }, "operator", name.cell()))
}

fn current_op(m: &mut Prolog, [priority, specifier, name]: [Cell; 3]) -> Result<Flow> {
    let (module, name) = with_module(m, name);
    args::optional(m, priority, |_, priority| priority_of(priority))?;
    args::optional(m, specifier, specifier_of)?;
    let given = args::optional(m, name, args::atom)?;
    let ops = syntax_of(m, module).ops;
    let of_name =
        |name| Fixity::ALL.into_iter().filter_map(|fixity| Some((name, ops.get(name, fixity)?))).collect();
    let ops: Vec<_> = given.map_or_else(|| ops.iter().collect(), of_name);
    let rows: Vec<_> = ops
        .into_iter()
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
            .map_err(|error| if m.store.is_iso() { Exception::representation("character") } else { error })
    };
    let (from, to) = (character(from)?, character(to)?);
    program::check_setting(m, "char_conversion")?;
    m.program.syntax.set_conversion(from, to);
    Ok(true)
}

/// With `From` unbound, this gives only the characters that read as another.
fn current_conversion(m: &mut Prolog, [from, to]: [Cell; 2]) -> Result<Flow> {
    let given = args::optional(m, from, args::character)?;
    args::optional(m, to, args::character)?;
    let pairs: Vec<_> = match given {
        Some(from) => vec![(from, m.program.syntax.conversion(from))],
        None => m.program.syntax.conversions().collect(),
    };
    let rows: Vec<_> = pairs
        .into_iter()
        .map(|(from, to)| [from, to].map(|c| m.store.atom(c.encode_utf8(&mut [0; 4]))))
        .collect();
    Ok(each_row(m, [from, to], rows))
}
