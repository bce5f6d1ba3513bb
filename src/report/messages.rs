//! Exceptions as sentences.

use crate::error::Frame;
use crate::system::{Prolog, show};
use crate::term::names::{atom, functor};
use crate::term::{Cell, Functor};

/// The most arguments of an unknown error that are shown.
const MOST_DETAILS: usize = 12;

/// What an exception means, without a capital or a full stop.
pub fn describe(m: &Prolog, ball: Cell) -> String {
    if m.store.deref(ball) == atom::ABORTED.cell() {
        return "the query was aborted".into();
    }
    let error = m
        .store
        .args_of(ball, functor::ERROR)
        .and_then(|[formal, context]| Some((formal_text(m, formal)?, context)));
    let Some((mut text, context)) = error else { return format!("uncaught exception: {}", show(m, ball)) };
    if let Some([culprit, message]) = m.store.args_of(context, functor::CONTEXT) {
        if !culprit.is_var() {
            text = format!("{}: {text}", show(m, culprit));
        }
        if let Some(message) = message.as_atom() {
            text = format!("{text} ({})", m.store.text(message));
        }
    } else if m.store.args_of::<2>(context, functor::SLASH).is_some() {
        text = format!("{}: {text}", show(m, context));
    } else if let Some((kind, &[source, line, column, _])) = m.store.callable(context)
        && let Some(column) = m.store.deref(column).as_int()
    {
        let (line, column) = (show(m, line), column + 1);
        text = match (m.store.text(kind.name()), m.store.deref(source).as_atom()) {
            ("file", Some(file)) => format!("{}:{line}:{column}: {text}", m.store.text(file)),
            ("stream", _) => format!("line {line}, column {column}: {text}"),
            _ => text,
        };
    }
    text
}

/// The same for the latest ball, after the subscript that raised it, if one did.
pub fn describe_raised(m: &Prolog, ball: Cell, backtrace: &[Frame]) -> String {
    let subscript = || {
        let place = backtrace.first()?.place.as_ref()?;
        let goal = place.goal.as_ref().filter(|goal| goal.is_subscript)?;
        Some(
            place
                .source
                .as_ref()?
                .text
                .get(goal.span.clone())?
                .split_whitespace()
                .collect::<Vec<_>>()
                .join(" "),
        )
    };
    subscript().map_or_else(|| describe(m, ball), |subscript| format!("{subscript}: {}", describe(m, ball)))
}

fn formal_text(m: &Prolog, formal: Cell) -> Option<String> {
    let (functor, args) = m.store.callable(formal)?;
    let term = |n: usize| show(m, args[n]);
    let words = |n: usize| term(n).replace('_', " ");
    Some(match (m.store.text(functor.name()), args.len()) {
        ("instantiation_error", 0) => "an argument is unbound where a value is needed".into(),
        ("uninstantiation_error", 1) => format!("expected an unbound variable, found {}", term(0)),
        ("type_error", 2) if term(0) == "evaluable" => format!("{} is not an arithmetic function", term(1)),
        ("type_error", 2) => format!("type error: expected {}, found {}", term(0), term(1)),
        ("domain_error", 2) if term(0).starts_with("row_arity(") => "the rows differ in length".into(),
        ("domain_error", 2) => format!("domain error: expected {}, found {}", term(0), term(1)),
        ("existence_error", 2) if term(0) == "procedure" => {
            let hint = state_hint(m, args[1]).map(|hint| format!(" ({hint})"));
            format!("unknown predicate {}{}", term(1), hint.unwrap_or_default())
        }
        ("existence_error", 2) if term(0) == "source_sink" && term(1).starts_with("library(") => {
            format!("pegboard does not have {}", term(1))
        }
        ("existence_error", 2) if term(0) == "source_sink" => format!("there is no file {}", term(1)),
        ("existence_error", 2) if term(0) == "matching_rule" => format!("no `=>` rule matches {}", term(1)),
        ("existence_error", 2) => format!("{} {} does not exist", words(0), term(1)),
        ("permission_error", 3) => format!("no permission to {} {} {}", words(0), words(1), term(2)),
        ("representation_error", 1) if term(0) == "character" => {
            "found something that is no character".into()
        }
        ("representation_error", 1) if term(0) == "encoding" => "a character cannot be written".into(),
        ("representation_error", 1) => format!("beyond the limit of {}", term(0)),
        ("evaluation_error", 1) if term(0) == "zero_divisor" => "division by zero".into(),
        ("evaluation_error", 1) => format!("arithmetic error: {}", words(0)),
        ("resource_error", 1) if term(0) == "memory" => {
            "out of memory, perhaps in an endless recursion".into()
        }
        ("resource_error", 1) => format!("not enough {}", words(0)),
        ("occurs_check", 2) => format!("{} cannot be bound to {}, which contains it", term(0), term(1)),
        ("format_argument_type", 2) => format!("cannot format {}", term(1)),
        ("assertion_failed", 1) => {
            format!("the assertion {} failed", show(m, m.store.strip_module(atom::USER, args[0]).1))
        }
        ("determinism_error", 4) => {
            let outcome = if term(2) == "fail" { "failed" } else { "left a choice" };
            format!("{} is meant to be deterministic, but it {outcome}", term(0))
        }
        ("io_error", 2) => format!("cannot {} {}", words(0), term(1)),
        ("format" | "mode_error" | "host_error", 1) => m.store.text(m.store.deref(args[0]).as_atom()?).into(),
        ("duplicate_key", 1) => format!("a dict cannot have the key {} twice", term(0)),
        ("syntax_error", 1) if term(0).starts_with("json(") => "this is not JSON".into(),
        ("syntax_error", 1) => format!("syntax error: {}", words(0)),
        ("existence_error", 3) => format!("{} {} does not exist in {}", words(0), term(1), term(2)),
        (name, count) if name.ends_with("_error") => {
            let details: Vec<String> = (0..count.min(MOST_DETAILS)).map(term).collect();
            format!("{}{}{}", name.replace('_', " "), if count > 0 { ": " } else { "" }, details.join(", "))
        }
        _ => return None,
    })
}

/// Why a predicate is unknown, if that comes of a mistake with modes or declarations.
fn state_hint(m: &Prolog, indicator: Cell) -> Option<String> {
    let (module, indicator) = m.store.strip_module(atom::USER, indicator);
    let [name, arity] = m.store.args_of(indicator, functor::SLASH).filter(|_| !m.store.is_iso())?;
    let arity = u8::try_from(arity.as_int()?).ok()?;
    let functor = Functor::new(name.as_atom()?, arity.into());
    let pair_form = m.db().declarations().declared(module, functor).map(|(_, found)| found.pair_form());
    Some(match (pair_form.filter(|&pair_form| pair_form != functor), functor.name(), arity) {
        (Some(pair_form), ..) if m.db().resolve(module, pair_form).is_none() => return None,
        (Some(pair_form), ..) => format!(
            "a goal that is built at run time calls the pair form, {}/{}, which has an old and a new value \
             for each `inout` argument",
            show(m, name),
            pair_form.arity()
        ),
        (_, atom::MODE, 1) => "a declaration looks like `:- mode name(in, inout(integer), out).`".into(),
        (_, atom::TYPE, 1) => "a declaration looks like `:- type name = 0..9.`".into(),
        (_, atom::CONST, 1) => "a declaration looks like `:- const name = array(1, 2).`".into(),
        _ => return None,
    })
}
