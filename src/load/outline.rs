//! Loading a file one term at a time without running it, so that its reading can be printed.

use super::{abandon, checks, current_module, read, take};
use crate::error::{Result, Severity};
use crate::program::{directive_of, exporting, plain_clause, split_clause, stored_form};
use crate::report::report_exception;
use crate::state::{Style, Translator, declarations_of};
use crate::syntax::ReadTerm;
use crate::system::{Prolog, define_operators};
use crate::term::names::{atom, functor};
use crate::term::{Cell, Functor};

/// Loads the next term of the innermost file, and describes it as
/// `item(Kind, Term, Names, text(Before, Own, After))`, with the comments around it.
/// After the last, the file is checked and closed, and the answer is `end(Comments)`.
/// Also tells whether there was an error.
pub fn next_item(m: &mut Prolog) -> Result<(Cell, bool)> {
    let (known, was_only_read) =
        (m.system.diagnostics.len(), std::mem::replace(&mut m.system.loading.is_only_read, true));
    let item = load_item(m).inspect_err(|_| _ = abandon(m));
    m.system.loading.is_only_read = was_only_read;
    Ok((item?, m.system.diagnostics.iter().skip(known).any(|found| found.severity == Severity::Error)))
}

fn load_item(m: &mut Prolog) -> Result<Cell> {
    let Some(load) = m.system.loading.stack.last() else { return Ok(Cell::NIL) };
    let (source, start) = (load.source.clone(), load.offset);
    let Some(found) = read(m)? else {
        checks::check_file(m)?;
        abandon(m);
        let rest = Some(&source.text[start..]).filter(|rest| !rest.contains("end_of_file"));
        let comments = m.store.atom(rest.unwrap_or_default());
        return Ok(m.store.named("end", &[comments]));
    };
    let line = source.text[found.span.end..].split_inclusive('\n').next().unwrap_or_default();
    let after = if line.trim().is_empty() || line.trim_start().starts_with('%') { line } else { "" };
    if let Some(load) = m.system.loading.stack.last_mut() {
        load.offset = found.span.end + after.len();
    }
    let before = source.text.get(start..found.span.start).unwrap_or_default().trim_end_matches([' ', '\t']);
    let texts = [before, &source.text[found.span.clone()], after.trim_end()].map(|text| m.store.atom(text));
    let kind = match directive_of(&m.store, found.term) {
        Some(goal) if !m.store.is_iso() && declarations_of(&m.store, atom::USER, goal).is_some() => {
            "declaration"
        }
        Some(_) => "directive",
        None => "clause",
    };
    let parts = [m.store.atom(kind), found.term, variable_names(m, &found), m.store.named("text", &texts)];
    // The outermost file is taken into `user` even if it is a module, since its reading is made there.
    let header = directive_of(&m.store, found.term).and_then(|goal| m.store.args_of(goal, functor::MODULE));
    let outcome = match header.filter(|_| m.system.loading.stack.len() == 1) {
        Some([_, exports]) => {
            exporting(&m.store, exports).map(|own| define_operators(m, atom::USER, &own.exported_operators))
        }
        None => take(m, found.term).map(drop),
    };
    if let Err(exception) = outcome {
        report_exception(m, exception)?;
    }
    Ok(m.store.named("item", &parts))
}

/// The list of `Name = Variable` of a term.
pub fn variable_names(m: &mut Prolog, read: &ReadTerm) -> Cell {
    let mut names = Vec::new();
    for variable in &read.variables {
        let name = m.store.atom(&variable.name);
        names.push(m.store.compound(functor::UNIFY, &[name, variable.cell]));
    }
    m.store.list(&names)
}

/// The reading of a source clause as `Head :- Body`, or of a directive as `:- Body`, and a list of
/// `Version-Variable` for the variables that it adds.
pub fn expansion(m: &mut Prolog, term: Cell) -> Result<[Cell; 2]> {
    let here = current_module(m);
    let (reading, versions) = if let Some(goal) = directive_of(&m.store, term) {
        m.load_callees(here, goal)?;
        let (store, db) = m.store_and_db();
        let (mut body, mut versions) = (goal, Vec::new());
        if crate::state::is_mentioned(store, db, goal) {
            let translation = Translator::new(store, db, here, Style::Expansion).query(goal, &[], &[]);
            (body, versions) = (translation.body, translation.versions);
        }
        (store.compound(Functor::new(atom::NECK, 1), &[body]), versions)
    } else {
        let term = plain_clause(&mut m.store, term)?;
        let (module, functor, clause) = split_clause(&mut m.store, here, term)?;
        let (_, mut clause) = stored_form(m, module, functor, clause);
        let (whole, mut versions) = (m.store.compound(functor::NECK, &clause), Vec::new());
        if crate::state::is_mentioned(&m.store, m.db(), whole) {
            m.load_callees(module, clause[1])?;
            let (store, db) = m.store_and_db();
            let translation = Translator::new(store, db, module, Style::Expansion).clause(clause);
            (clause, versions) = ([translation.head, translation.body], translation.versions);
        }
        if module != here {
            clause[0] = m.store.qualified(module, clause[0]);
        }
        (m.store.compound(functor::NECK, &clause), versions)
    };
    let pair = |(version, var)| m.store.compound(functor::MINUS, &[version, var]);
    let versions: Vec<Cell> = versions.into_iter().map(pair).collect();
    Ok([reading, m.store.list(&versions)])
}
