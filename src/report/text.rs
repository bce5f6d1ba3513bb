//! Telling the host what is wrong with the text that is being loaded.

use super::{advice, backtrace, describe_raised};
use crate::error::{Diagnostic, Exception, Formal, Frame, Raised, Result, Severity, Span};
use crate::syntax::SyntaxError;
use crate::system::{Prolog, Purpose, show};
use crate::term::names::{atom, functor};
use crate::term::{Cell, Store};

/// Reports the ball that has just been caught.
pub fn report_raised(m: &mut Prolog, ball: Cell) {
    report_ball(m, ball, "while running this", backtrace(m));
}

fn report_ball(m: &mut Prolog, ball: Cell, label: &str, backtrace: Vec<Frame>) {
    let Some(found) = in_text(m, Severity::Error, describe_raised(m, ball, &backtrace), span_in_hand(m))
    else {
        return;
    };
    let (label, hint) = (Some(label.into()), advice(m, ball));
    announce(m, Diagnostic { label, hint, backtrace: backtrace.into(), ..found }, |_| ball);
}

pub fn report_failed(m: &mut Prolog, goal: Cell) {
    let message = format!("the goal {} failed", show(m, goal));
    let Some(found) = in_text(m, Severity::Warning, message, span_in_hand(m)) else { return };
    announce(m, Diagnostic { label: Some("while running this".into()), ..found }, |store| {
        let parts = [goal, store.atom("directive")];
        store.named("goal_failed", &parts)
    });
}

/// Reports an error of one clause, so that the rest of the file loads. Anything graver is passed on.
pub fn report_exception(m: &mut Prolog, exception: Exception) -> Result<()> {
    let ball = match exception.into_raised() {
        Raised::Error { formal, culprit, message } => {
            formal.into_ball(&mut m.store, culprit, message.as_deref())
        }
        Raised::Ball(ball) => ball,
        graver @ (Raised::Exhausted(_) | Raised::Halt(_)) => return Err(graver.into()),
    };
    report_ball(m, ball, "this is left out", Vec::new());
    Ok(())
}

pub fn report_syntax(m: &mut Prolog, severity: Severity, error: SyntaxError) {
    if severity != Severity::Error {
        return report_at(m, severity, error.message, error.span, Some("here".into()), error.hint);
    }
    let Some(found) = in_text(m, severity, format!("syntax error: {}", error.message), error.span) else {
        return;
    };
    announce(m, Diagnostic { label: Some("here".into()), hint: error.hint, ..found }, |store| {
        Formal::Syntax(error.code).into_ball(store, None, Some(&error.message))
    });
}

/// Reports a problem with the clause or directive in hand.
pub fn report(m: &mut Prolog, severity: Severity, message: String) {
    report_at(m, severity, message, span_in_hand(m), None, None);
}

fn span_in_hand(m: &Prolog) -> Span {
    m.system.loading.stack.last().map(|load| load.span.clone()).unwrap_or_default()
}

pub fn report_at(
    m: &mut Prolog,
    severity: Severity,
    message: String,
    span: Span,
    label: Option<String>,
    hint: Option<String>,
) {
    if let Some(found) = in_text(m, severity, message, span) {
        report_plainly(m, Diagnostic { label, hint, ..found });
    }
}

/// Reports a problem that has no term of its own for `message_hook/3`.
pub fn report_plainly(m: &mut Prolog, diagnostic: Diagnostic) {
    let message = diagnostic.message.clone();
    announce(m, diagnostic, |store| {
        let text = store.string(&message);
        let parts = [store.atom("~w"), store.list(&[text])];
        store.named("format", &parts)
    });
}

fn in_text(m: &Prolog, severity: Severity, message: String, span: Span) -> Option<Diagnostic> {
    Some(Diagnostic::new(severity, message, m.system.loading.stack.last()?.source.clone(), span))
}

/// Delivers a report, after `message_hook/3` has had its say if the program has one.
fn announce(m: &mut Prolog, diagnostic: Diagnostic, term: impl FnOnce(&mut Store) -> Cell) {
    m.system.loading.has_errors |= diagnostic.severity == Severity::Error;
    let hook = m.db().resolve(atom::USER, functor::MESSAGE_HOOK).filter(|(_, it)| !it.clauses().is_empty());
    if hook.is_some() && m.program.loaded.purpose == Purpose::Run {
        let term = term(&mut m.store);
        if let Some((term, load)) = m.store.save(term).ok().zip(m.system.loading.stack.last_mut()) {
            return load.unheard.push_back((term, diagnostic));
        }
    }
    deliver(m, diagnostic);
}

/// The goal that shows the hook the oldest report of the innermost file that it has not seen.
pub fn next_for_hook(m: &mut Prolog) -> Option<Cell> {
    let (term, diagnostic) = m.system.loading.stack.last()?.unheard.front()?;
    let kind = if diagnostic.severity == Severity::Error { "error" } else { "warning" };
    let parts = [m.store.load_regardless(term), m.store.atom(kind), m.store.string(&diagnostic.message)];
    let goal = m.store.named("$tell_hook", &parts);
    Some(m.store.qualified(atom::SYSTEM, goal))
}

/// Ends the hook's turn. It cannot hide the error that makes a load of the host's go back.
pub fn heard(m: &mut Prolog, is_taken: bool) {
    let Some((_, diagnostic)) = m.system.loading.stack.last_mut().and_then(|load| load.unheard.pop_front())
    else {
        return;
    };
    if !is_taken || diagnostic.severity == Severity::Error && m.can_roll_back() {
        deliver(m, diagnostic);
    }
}

pub fn deliver(m: &mut Prolog, diagnostic: Diagnostic) {
    m.pause_soon();
    // The host keeps it until the next query, outside the memory account.
    if let Some(quota) = &mut m.store.budget.quota {
        quota.exempt = quota.exempt.saturating_sub(size_of::<Diagnostic>() + diagnostic.message.len());
    }
    m.system.diagnostics.push(diagnostic);
}
