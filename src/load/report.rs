//! Telling the host what is wrong with the text that is being loaded.

use super::advice;
use crate::error::{Diagnostic, Exception, Frame, Raised, Result, Severity, Span};
use crate::syntax::SyntaxError;
use crate::system::{Prolog, backtrace, describe, show};
use crate::term::Cell;

/// Reports the ball that has just been caught.
pub fn report_raised(m: &mut Prolog, ball: Cell) {
    report_ball(m, ball, "while running this", backtrace(m));
}

fn report_ball(m: &mut Prolog, ball: Cell, label: &str, backtrace: Vec<Frame>) {
    let Some(load) = m.host.loading.stack.last() else { return };
    let found = Diagnostic::new(Severity::Error, describe(m, ball), load.source.clone(), load.span.clone());
    let (label, hint) = (Some(label.into()), advice(m, ball));
    deliver(m, Diagnostic { label, hint, backtrace: backtrace.into(), ..found });
}

pub fn report_failed(m: &mut Prolog, goal: Cell) {
    let message = format!("the goal {} failed", show(m, goal));
    report_at(m, Severity::Warning, message, span_in_hand(m), Some("while running this".into()), None);
}

/// Reports an error of one clause, so that the rest of the file loads. Anything graver is passed on.
pub(super) fn report_exception(m: &mut Prolog, exception: Exception) -> Result<()> {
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

pub(super) fn report_syntax(m: &mut Prolog, severity: Severity, error: SyntaxError) {
    let kind = if severity == Severity::Error { "syntax error: " } else { "" };
    report_at(m, severity, format!("{kind}{}", error.message), error.span, Some("here".into()), error.hint);
}

/// Reports a problem with the clause or directive in hand.
pub(super) fn report(m: &mut Prolog, severity: Severity, message: String) {
    report_at(m, severity, message, span_in_hand(m), None, None);
}

fn span_in_hand(m: &Prolog) -> Span {
    m.host.loading.stack.last().map(|load| load.span.clone()).unwrap_or_default()
}

pub(super) fn report_at(
    m: &mut Prolog,
    severity: Severity,
    message: String,
    span: Span,
    label: Option<String>,
    hint: Option<String>,
) {
    let Some(load) = m.host.loading.stack.last() else { return };
    deliver(m, Diagnostic { label, hint, ..Diagnostic::new(severity, message, load.source.clone(), span) });
}

pub(super) fn deliver(m: &mut Prolog, diagnostic: Diagnostic) {
    m.pause_soon();
    // The host keeps it until the next query, outside the memory account.
    if let Some(quota) = &mut m.store.budget.quota {
        quota.exempt = quota.exempt.saturating_sub(size_of::<Diagnostic>() + diagnostic.message.len());
    }
    m.host.diagnostics.push(diagnostic);
}
