//! What the library needs in order to print programs: `listing/1` and `pegboard --expand`.

use crate::builtins::args;
use crate::db::{Check, Mode};
use crate::error::Result;
use crate::syntax::{Reader, Syntax};
use crate::system::{Builtin, Prolog};
use crate::term::names::{atom, functor};
use crate::term::{Atom, Cell, Functor};
use crate::{load, program, state};

pub const BUILTINS: &[Builtin] = &[
    test!("$expansion(+Module, +Term, -Reading, -Versions)", expansion, "Reading is Term in plain Prolog."),
    test!("$stored_places(-Places)", stored_places, "Places has the File-Offset of each clause from a file."),
    test!("$support(-Clauses)", support, "Clauses define in plain Prolog what a reading may call."),
    test!("$pair_form(:Indicator, -Arity)", pair_form, "Arity is that of the predicate's pair form."),
    test!(
        "$modes(:PairForm, -Declared, -Parameters)",
        modes,
        "Parameters has a Mode-Type for each argument."
    ),
    test!("$checked(+Check, -Type, -Declared, -Position, -Depth)", checked, "Tells what a check is of."),
    test!(
        "$named_type(+Module, +Name, -Type)",
        named_type,
        "Type is what Name means, with its ranges evaluated."
    ),
    test!("$is_dynamic(:Indicator)", is_dynamic, "The predicate is dynamic."),
];

fn expansion(m: &mut Prolog, [module, term, reading, versions]: [Cell; 4]) -> Result<bool> {
    let found = load::expansion(m, args::atom(m, module)?, term)?;
    Ok(m.store.unify(reading, found[0]) && m.store.unify(versions, found[1]))
}

fn stored_places(m: &mut Prolog, [list]: [Cell; 1]) -> Result<bool> {
    let places = load::stored_places(m)?;
    Ok(m.store.unify(list, places))
}

/// Each clause is `support(Clause, Names, CommentsBefore)`.
fn support(m: &mut Prolog, [list]: [Cell; 1]) -> Result<bool> {
    const TEXT: &str = include_str!("expansion.pl");
    let (syntax, mut reader) = (Syntax::new(&mut m.store, false), Reader::new(TEXT));
    let (mut clauses, mut end) = (Vec::new(), TEXT.find("\n\n").unwrap_or_default());
    while let Some(read) = reader.read(&mut m.store, &syntax)? {
        let comments = m.store.atom(&TEXT[end + 1..read.span.start]);
        let parts =
            [read.term, load::variable_names(&mut m.store, &load::names_of(read.variables)), comments];
        clauses.push(m.store.named("support", &parts));
        end = read.span.end;
    }
    let clauses = m.store.list(&clauses);
    Ok(m.store.unify(list, clauses))
}

fn predicate_of(m: &Prolog, indicator: Cell) -> Result<(Atom, Functor)> {
    let (module, indicator) = m.store.strip_module(atom::USER, indicator);
    Ok((module, program::indicator_of(&m.store, indicator)?))
}

fn pair_form(m: &mut Prolog, [indicator, arity]: [Cell; 2]) -> Result<bool> {
    let (module, functor) = predicate_of(m, indicator)?;
    let stored = program::stored_functor(m, module, functor);
    Ok(m.store.unify(arity, Cell::count(stored.arity())))
}

fn modes(m: &mut Prolog, [indicator, declared, parameters]: [Cell; 3]) -> Result<bool> {
    let (module, functor) = predicate_of(m, indicator)?;
    let (store, db) = m.store_and_db();
    let Some((_, signature)) = db.declarations().pair_form(module, functor) else { return Ok(false) };
    let mut pairs = Vec::new();
    for parameter in signature.parameters.iter() {
        let mode = match parameter.mode {
            Mode::In => atom::IN,
            Mode::Out => atom::OUT,
            Mode::InOut => atom::INOUT,
            Mode::Symbolic => atom::SYMBOLIC,
        };
        let kind = state::type_term(store, &parameter.kind);
        pairs.push(store.compound(functor::MINUS, &[mode.cell(), kind]));
    }
    let (name, pairs) = (store.indicator(signature.declared), store.list(&pairs));
    Ok(store.unify(declared, name) && store.unify(parameters, pairs))
}

fn named_type(m: &mut Prolog, [module, name, wanted]: [Cell; 3]) -> Result<bool> {
    let (module, name) = (args::atom(m, module)?, args::atom(m, name)?);
    let (store, db) = m.store_and_db();
    let Ok((_, kind)) = db.declarations().types.find(module, name) else { return Ok(false) };
    let kind = state::type_term(store, kind);
    Ok(store.unify(wanted, kind))
}

fn checked(m: &mut Prolog, [check, wanted @ ..]: [Cell; 5]) -> Result<bool> {
    let (store, db) = m.store_and_db();
    let details = Check::from_cell(check).and_then(|check| {
        let kind = state::type_term(store, db.declarations().checked_type(check)?);
        let declared = store.indicator(db.declarations().signature(check.signature)?.declared);
        Some([kind, declared, Cell::int(i64::from(check.parameter) + 1), Cell::int(check.depth.into())])
    });
    Ok(details.is_some_and(|details| wanted.into_iter().zip(details).all(|(a, b)| store.unify(a, b))))
}

fn is_dynamic(m: &mut Prolog, [indicator]: [Cell; 1]) -> Result<bool> {
    let (module, functor) = predicate_of(m, indicator)?;
    Ok(m.db().resolve(module, functor).is_some_and(|(_, predicate)| predicate.dynamic))
}
