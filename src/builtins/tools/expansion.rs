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
    test!("$support(-Terms)", support, "Terms define in plain Prolog what a reading may call."),
    test!("$library_source(+Name, -Module, -Terms)", library_source, "Terms are those of a library's file."),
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

fn support(m: &mut Prolog, [list]: [Cell; 1]) -> Result<bool> {
    let terms = source_terms(m, include_str!("expansion.pl"))?;
    Ok(m.store.unify(list, terms))
}

fn library_source(m: &mut Prolog, [name, module, list]: [Cell; 3]) -> Result<bool> {
    let name = m.store.text(args::atom(m, name)?);
    let Some(file) = program::LIBRARY.iter().find(|file| file.name == name) else { return Ok(false) };
    let (own, terms) = (program::load_library(m, file.name)?, source_terms(m, file.text)?);
    Ok(m.store.unify(module, own.cell()) && m.store.unify(list, terms))
}

/// A list of `source(Term, Names, CommentsBefore)`, from the first empty line of a text on.
fn source_terms(m: &mut Prolog, text: &str) -> Result<Cell> {
    let text = &text[text.find("\n\n").unwrap_or_default()..];
    let (syntax, mut reader) = (Syntax::new(&mut m.store, false), Reader::new(text));
    let (mut terms, mut end) = (Vec::new(), 0);
    while let Some(read) = reader.read(&mut m.store, &syntax)? {
        let comments = m.store.atom(&text[end + 1..read.span.start]);
        let parts =
            [read.term, load::variable_names(&mut m.store, &load::names_of(read.variables)), comments];
        terms.push(m.store.named("source", &parts));
        end = read.span.end;
    }
    Ok(m.store.list(&terms))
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
