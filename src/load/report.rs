//! Telling the host what is wrong with the text that is being loaded.

use crate::error::{Diagnostic, Exception, Raised, Result, Severity, Span};
use crate::system::{Prolog, describe, show};
use crate::term::Cell;

pub fn report_raised(m: &mut Prolog, ball: Cell) {
    report(m, Severity::Error, describe(m, ball));
}

pub fn report_failed(m: &mut Prolog, goal: Cell) {
    report(m, Severity::Warning, format!("the goal {} failed", show(m, goal)));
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
    report_raised(m, ball);
    Ok(())
}

/// Reports a problem with the clause or directive in hand.
pub(super) fn report(m: &mut Prolog, severity: Severity, message: String) {
    let span = m.host.loading.stack.last().map(|load| load.span.clone()).unwrap_or_default();
    report_at(m, severity, message, span, None, None);
}

pub(super) fn report_at(
    m: &mut Prolog,
    severity: Severity,
    message: String,
    span: Span,
    label: Option<String>,
    hint: Option<String>,
) {
    m.pause_soon();
    if let Some(load) = m.host.loading.stack.last() {
        m.host.diagnostics.push(Diagnostic {
            severity,
            message,
            source: load.source.clone(),
            span,
            label,
            hint,
        });
    }
}
