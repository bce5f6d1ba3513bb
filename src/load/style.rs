//! Warnings of text that loads, but is seldom what was meant.

use std::collections::hash_map::Entry;

use crate::code::PredicateId;
use crate::error::Severity;
use crate::report::{distance, report_at};
use crate::syntax::{Passage, ReadTerm, Variable};
use crate::system::{Prolog, Purpose, show};

/// More warnings of one clause would tell nothing new.
const MOST_SINGLETONS: usize = 8;

/// The clauses of these may stand anywhere without a declaration.
const HOOKS: &str = "term_expansion goal_expansion portray message_hook file_search_path library_directory";

fn is_singleton(variable: &Variable) -> bool {
    variable.occurrences == 1 && !variable.name.starts_with('_')
}

pub(super) fn check_singletons(m: &mut Prolog, read: &ReadTerm) {
    let is_due = !m.program.loaded.style.allows_singletons && read.variables.iter().any(is_singleton);
    let Some(source) = m.system.loading.stack.last().filter(|_| is_due).map(|load| load.source.clone())
    else {
        return;
    };
    let passage = Passage { text: &source.text, span: read.span.clone(), iso: m.program.syntax.iso };
    for Variable { name, .. } in read.variables.iter().filter(|it| is_singleton(it)).take(MOST_SINGLETONS) {
        // `X` and `Y`, or `List1` and `List2`, differ on purpose.
        let stem = |name| str::trim_end_matches(name, |c: char| c.is_ascii_digit());
        let others = read.variables.iter().filter(|it| stem(&it.name) != stem(name) && it.name.len() > 2);
        let near =
            others.filter_map(|it| Some((distance(name, &it.name)?, !is_singleton(it), &it.name))).min();
        let hint = match near {
            Some((.., near)) => format!("did you mean `{near}`? If its value is not needed, write `_{name}`"),
            None => format!("if its value is not needed, write `_{name}`"),
        };
        let span = passage.variable(name).unwrap_or(read.span.clone());
        let message = format!("singleton variable {name}");
        report_at(m, Severity::Warning, message, span, Some("appears only here".into()), Some(hint));
    }
}

/// Notes that the clause in hand is of this predicate, and warns of the first that is apart from the others.
pub(super) fn check_together(m: &mut Prolog, id: PredicateId) -> Option<()> {
    let load = m.system.loading.stack.last_mut()?;
    if load.latest.replace(id) == Some(id)
        || load.whole.rewritten.contains(&(load.file, load.origin().offset))
    {
        return None;
    }
    let line = match load.first_lines.entry(id) {
        Entry::Occupied(first) => first.into_mut().take()?,
        Entry::Vacant(first) => {
            first.insert(Some(load.line));
            return None;
        }
    };
    let (load, predicate) = (m.system.loading.stack.last()?, m.db().predicate(id)?);
    let (module, functor) = (predicate.key.module, predicate.key.functor);
    let is_hook = HOOKS.split(' ').any(|hook| hook == m.store.text(functor.name()));
    let is_declared = predicate.dynamic || predicate.multifile || predicate.discontiguous;
    // A tool runs no hook, so it cannot tell which clauses they would rewrite.
    let is_unsure = m.program.loaded.purpose != Purpose::Run && m.program.loaded.has_hooks;
    if is_declared
        || is_unsure
        || is_hook
        || module != load.module
        || m.program.loaded.style.allows_scattering
    {
        return None;
    }
    let moded = m.db().declarations().pair_form(module, functor);
    let (name, arity) =
        (show(m, functor.name().cell()), moded.map_or(functor, |(_, it)| it.declared).arity());
    let indicator = match arity.checked_sub(2).filter(|_| load.whole.nonterminals.contains(&functor)) {
        Some(written) => format!("{name}//{written}"),
        None => format!("{name}/{arity}"),
    };
    let message = format!("the clauses of {indicator} are not together");
    let label = format!("the earlier ones start at {}:{line}", load.source.name);
    let hint = format!("move this clause to them, or put `:- discontiguous({indicator}).` before them");
    report_at(m, Severity::Warning, message, load.span.clone(), Some(label), Some(hint));
    Some(())
}
