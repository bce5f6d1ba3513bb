//! Reporting the mistakes that an item makes with state, each at its culprit.

use foldhash::HashSet;

use super::items::{Form, Item, read_again};
use crate::db::Origin;
use crate::error::{Diagnostic, Severity};
use crate::report::report_plainly;
use crate::state::{Explanation, Mistake, Problem};
use crate::system::{Prolog, source_syntax};
use crate::term::Cell;

/// The item to look for mistakes in, once `loaded` has been taken from it. That is `loaded` itself, if the hooks
/// have made it.
pub(super) fn item_at(m: &mut Prolog, origin: Origin, loaded: Cell) -> Item {
    let (file, offset) = (origin.file, origin.offset as usize);
    let is_rewritten =
        m.system.loading.whole().is_some_and(|whole| whole.rewritten.contains(&(file, offset as u32)));
    match read_again(m, origin) {
        Some(item) if !is_rewritten => item,
        written => Item::bare(loaded, file, written.map_or(offset..offset, |it| it.span)),
    }
}

/// Returns whether any of the mistakes is an error.
pub(super) fn report_mistakes(m: &mut Prolog, item: &Item, mistakes: Vec<Mistake>) -> bool {
    let (mut has_errors, mut told) = (false, HashSet::default());
    for mistake in mistakes {
        let culprit = m.store.deref(mistake.place);
        let is_deliberate = !item.names.iter().any(|(name, var)| *var == culprit && !name.starts_with('_'));
        if matches!(mistake.problem, Problem::UnboundOut(false) | Problem::LeftInLoop) && is_deliberate {
            continue;
        }
        has_errors |= mistake.severity() == Severity::Error;
        if !is_consequence(m, &mistake) && told.insert(mistake.identity(&m.store)) {
            report_mistake(m, item, &mistake);
        }
    }
    has_errors
}

fn report_mistake(m: &mut Prolog, item: &Item, mistake: &Mistake) {
    let loaded = &m.program.loaded;
    let Some(source) = loaded.source_of(item.file) else { return };
    // No syntax is kept for a directive, which is in hand.
    let is_goal = Form::of(m, item.term) == Form::Goal;
    let kept = loaded.syntax_at(item.file, item.span.start).filter(|_| !is_goal).cloned();
    let (syntax, declarations) = (kept.unwrap_or_else(|| source_syntax(m)), m.db().declarations().clone());
    let span = item.spans.of(&m.store, mistake.place).unwrap_or(item.span.clone());
    let Explanation { message, label, hint } =
        mistake.explain(&mut m.store, &syntax, &declarations, &item.names);
    let found = Diagnostic::new(mistake.severity(), message, source, span);
    report_plainly(m, Diagnostic { label: Some(label), hint: Some(hint), ..found });
}

/// Whether a mistake only follows from a declaration that was refused, and has been reported.
fn is_consequence(m: &Prolog, mistake: &Mistake) -> bool {
    let name = match mistake.problem {
        Problem::StateInUndeclaredHead(functor, _) => Some(functor.name()),
        Problem::UnknownConstant | Problem::UnknownType => m.store.deref(mistake.place).as_atom(),
        _ => None,
    };
    name.zip(m.system.loading.stack.last()).is_some_and(|(name, load)| load.whole.refused.contains(&name))
}
