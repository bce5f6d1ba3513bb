//! Errors and warnings, with their places as the editor counts them.

use std::ops::Range;

use pegboard::{Diagnostic, Error, Frame, Severity};
use serde_json::{Value, json};

use crate::FILE;

/// More than so many are not shown.
pub const MOST: usize = 100;

/// The text is the program as the engine has tidied it, whose lines are those of the editor. JavaScript counts in UTF-16.
fn place(text: &str, span: Range<usize>) -> Value {
    let [from, to] = [span.start, span.end].map(|end| {
        let lines = Vec::from_iter(text[..end].split('\n'));
        json!({ "line": lines.len(), "column": lines[lines.len() - 1].encode_utf16().count() })
    });
    json!({ "from": from, "to": to })
}

pub fn of_diagnostic(diagnostic: &Diagnostic) -> Value {
    json!({
        "severity": if diagnostic.severity() == Severity::Error { "error" } else { "warning" },
        "message": diagnostic.message(),
        "hint": diagnostic.hint(),
        "place": (diagnostic.file() == FILE).then(|| place(diagnostic.text(), diagnostic.span())),
    })
}

pub fn of_error(error: &Error) -> Vec<Value> {
    let problem = |message: &str, hint: Option<&str>, place: Option<Value>| {
        vec![json!({ "severity": "error", "message": message, "hint": hint, "place": place })]
    };
    match error {
        Error::Load(diagnostics) => diagnostics.iter().take(MOST).map(of_diagnostic).collect(),
        Error::Syntax(fault) => problem(
            &format!("in the query, at column {}: {}", fault.column(), fault.message()),
            fault.hint(),
            None,
        ),
        Error::Exception { message, hint, backtrace, .. } => {
            let of_goal = |frame: &Frame| Some(place(frame.text()?, frame.goal_span()?));
            problem(
                message,
                hint.as_deref(),
                backtrace.iter().filter(|it| it.file() == Some(FILE)).find_map(of_goal),
            )
        }
        _ => problem(&error.to_string(), None, None),
    }
}
