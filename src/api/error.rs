//! The one error type of the interface.

use std::any::Any;
use std::sync::Arc;
use std::{fmt, io};

use super::{Diagnostic, Frame, IntoTerm, Limit, Term};
use crate::error::{self, Exception, Formal, Raised, Severity, Source};
use crate::report::advice;
use crate::report::{backtrace, describe_raised};
use crate::syntax::SyntaxError;
use crate::system::Prolog;
use crate::term::{Cell, Exhausted};

/// The most characters of a term that a message shows.
const SHOWN: usize = 200;

/// Why a query, a load or a conversion went wrong. The engine stays usable after any of these.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// An exception that nothing caught. If a host function's `Err` raised it, that is its [`source`](std::error::Error::source).
    #[non_exhaustive]
    Exception {
        /// The term that was thrown.
        ball: Term,
        /// What it means, in words.
        message: String,
        /// What to do about it, such as the names that an unknown predicate is near to.
        hint: Option<String>,
        /// The clauses that were running, innermost first, each once and at most eight. A clause that had
        /// made its last call may be missing.
        backtrace: Vec<Frame>,
        #[doc(hidden)]
        source: Option<Box<dyn std::error::Error + Send + Sync>>,
    },
    /// The program called `halt/0` or `halt/1`, with this status. The host goes on.
    Halt(i32),
    /// An [`Interrupter`](crate::Interrupter) stopped the query.
    Interrupted,
    /// The query or the load passed one of the host's [`Limits`](crate::Limits).
    Limit(Limit),
    /// A host function panicked, with this message. Prolog code cannot catch that.
    Panic(String),
    /// The text of a query or a term cannot be read.
    Syntax(Diagnostic),
    /// A program had errors, so none of it was loaded, or with
    /// [`Builder::partial_loads`](crate::Builder::partial_loads) the rest of it. These are all its errors and warnings.
    Load(Vec<Diagnostic>),
    /// The query has no variable of this name.
    UnknownVariable(String),
    /// A term does not fit the Rust type that was asked for.
    #[non_exhaustive]
    Conversion {
        /// The variable of the query whose value holds the term.
        variable: Option<String>,
        /// The type that would fit, such as "pair".
        expected: String,
        /// The term that does not.
        found: Term,
    },
    /// Why [`Term::from_serde`] could not serialize a value.
    #[cfg(feature = "serde")]
    Serialize(String),
    /// What the program wrote could not be flushed.
    Output(io::Error),
}

impl Error {
    /// The error for a [`FromTerm`](crate::FromTerm) to give. `expected` names a type, such as "pair". In
    /// a host predicate it becomes `type_error(Expected, Found)`.
    pub fn conversion(expected: &str, found: &Term) -> Error {
        Error::Conversion { variable: None, expected: expected.into(), found: found.clone() }
    }

    /// The error with which a host predicate throws a ball of its own.
    pub fn exception(ball: impl IntoTerm) -> Error {
        let ball = ball.into_term();
        Error::Exception {
            message: format!("uncaught exception: {ball:.SHOWN$}"),
            ball,
            hint: None,
            backtrace: Vec::new(),
            source: None,
        }
    }

    pub(super) fn panic(payload: &(dyn Any + Send)) -> Error {
        let text = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref().copied());
        Error::Panic(text.unwrap_or("no message").into())
    }

    /// The file of the innermost clause of the program that was running, or of the first error in a text.
    pub fn file(&self) -> Option<&str> {
        self.place().map(|(file, _)| file)
    }

    /// The line in [`Error::file`], counted from 1. For an exception, it is that of the goal that raised it.
    pub fn line(&self) -> Option<usize> {
        self.place().map(|(_, line)| line)
    }

    fn place(&self) -> Option<(&str, usize)> {
        let diagnostic = match self {
            Error::Exception { backtrace, .. } => {
                let line = |frame: &Frame| frame.goal_position().map(|(line, _)| line).or(frame.line());
                return backtrace.iter().find_map(|frame| frame.file().zip(line(frame)));
            }
            Error::Syntax(diagnostic) => diagnostic,
            Error::Load(all) => all.iter().find(|diagnostic| diagnostic.0.severity == Severity::Error)?,
            _ => return None,
        };
        Some((diagnostic.file(), diagnostic.line()))
    }

    pub(super) fn syntax(name: &str, text: &str, error: SyntaxError) -> Error {
        Error::Syntax(Diagnostic(error::Diagnostic {
            severity: Severity::Error,
            message: format!("syntax error: {}", error.message),
            source: Arc::new(Source::new(name.into(), text.into())),
            span: error.span,
            label: Some("here".into()),
            hint: error.hint,
            backtrace: Box::default(),
        }))
    }

    pub(super) fn thrown(m: &mut Prolog, ball: Cell) -> Error {
        let backtrace = backtrace(m);
        Error::described(m, ball, backtrace)
    }

    fn described(m: &mut Prolog, ball: Cell, backtrace: Vec<crate::error::Frame>) -> Error {
        let (message, hint) = (describe_raised(m, ball, &backtrace), advice(m, ball));
        let backtrace = backtrace.into_iter().map(Frame).collect();
        let ball = Term::from_heap(&m.store, ball);
        let said = ball.args_of("error").and_then(|[formal, _]| formal.args_of("host_error"));
        let source = said.and_then(|[said]| m.system.host_calls.get().take_fault(said.name()?));
        Error::Exception { ball, message, hint, backtrace, source }
    }

    pub(super) fn raised(m: &mut Prolog, exception: impl Into<Exception>) -> Error {
        let ball = match exception.into().into_raised() {
            Raised::Halt(status) => return Error::Halt(status),
            Raised::Exhausted(Exhausted::Interrupted) => return Error::Interrupted,
            Raised::Exhausted(Exhausted::Inferences) => return Error::Limit(Limit::Inferences),
            Raised::Exhausted(Exhausted::Time | Exhausted::Alarm) => return Error::Limit(Limit::Time),
            Raised::Exhausted(Exhausted::Memory) if m.store.budget.binding_quota().is_some() => {
                return Error::Limit(Limit::Memory);
            }
            Raised::Exhausted(Exhausted::Memory) => {
                Formal::Resource("memory").into_ball(&mut m.store, None, None)
            }
            Raised::Ball(ball) => ball,
            Raised::Error { formal, culprit, message } => {
                formal.into_ball(&mut m.store, culprit, message.as_deref())
            }
        };
        Error::described(m, ball, Vec::new())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Error::Exception { message, .. } => {
                if let Some((file, line)) = self.place() {
                    write!(f, "{file}:{line}: ")?;
                }
                f.write_str(message)
            }
            Error::Halt(status) => write!(f, "the program halted with status {status}"),
            Error::Interrupted => f.write_str("the query was interrupted"),
            Error::Limit(limit) => write!(f, "the query passed its limit on {limit}"),
            Error::Panic(message) => write!(f, "the query was ended by a panic: {message}"),
            Error::Syntax(diagnostic) => diagnostic.fmt(f),
            Error::Load(all) => {
                f.write_str(&all.iter().map(Diagnostic::to_string).collect::<Vec<_>>().join("\n"))
            }
            Error::UnknownVariable(name) => write!(f, "the query has no variable {name}"),
            Error::Conversion { variable, expected, found } => {
                if let Some(name) = variable {
                    write!(f, "in {name}: ")?;
                }
                let found = found.to_string();
                let more = if found.chars().nth(SHOWN).is_some() { "..." } else { "" };
                write!(f, "expected {expected}, found {found:.SHOWN$}{more}")
            }
            #[cfg(feature = "serde")]
            Error::Serialize(reason) => write!(f, "cannot make a term of the value: {reason}"),
            Error::Output(error) => write!(f, "cannot write the output: {error}"),
        }
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match self {
            Error::Output(error) => Some(error),
            Error::Exception { source: Some(fault), .. } => Some(&**fault),
            _ => None,
        }
    }
}
