//! Answers as JSON.

use std::collections::HashMap;
use std::io::{self, Write};

use pegboard::{Kind, Term};

/// What is left to write, which is kept on a stack since a term may be of any depth.
enum Part {
    Value(Term),
    /// The rest of a list that has no proper end, which is not looked for again.
    Improper(Term),
    Key(Term),
    Text(&'static str),
}

/// Writes an object with a member for each binding, and one for the goals if there are any. No term may be cyclic.
pub fn write_object(out: &mut impl Write, bindings: &[(&str, Term)], goals: &[Term]) -> io::Result<()> {
    // Goals have to say which variable they mean. It has the name of the first member that it is the value of.
    let unbound = bindings.iter().rev().filter_map(|(name, value)| Some((value.variable_name()?, *name)));
    let names: Option<HashMap<&str, &str>> = (!goals.is_empty()).then(|| unbound.collect());
    let goals = names.is_some().then(|| ("goals", Term::list(goals)));
    out.write_all(b"{")?;
    for (position, (member, value)) in bindings.iter().chain(&goals).enumerate() {
        out.write_all(if position == 0 { b"" } else { b"," })?;
        serde_json::to_writer(&mut *out, member)?;
        out.write_all(b":")?;
        let mut work = vec![Part::Value(value.clone())];
        while let Some(part) = work.pop() {
            match part {
                Part::Value(ref term)
                    if let Some((own, names)) = term.variable_name().zip(names.as_ref()) =>
                {
                    match names.get(own).unwrap_or(&own) {
                        name if name == member => out.write_all(b"null")?,
                        name => serde_json::to_writer(&mut *out, &serde_json::json!({ "variable": name }))?,
                    }
                }
                Part::Value(term) => write_top(out, &term, &mut work)?,
                Part::Improper(term) => write_compound(out, &term, &mut work)?,
                Part::Key(key) => {
                    serde_json::to_writer(&mut *out, &key.get().unwrap_or_else(|_| key.to_string()))?
                }
                Part::Text(text) => out.write_all(text.as_bytes())?,
            }
        }
    }
    out.write_all(b"}\n")
}

fn write_top(out: &mut impl Write, term: &Term, work: &mut Vec<Part>) -> io::Result<()> {
    if let Some(items) =
        term.get().ok().filter(|_| term.kind() == Kind::Compound || term.name() == Some("[]"))
    {
        push_items(work, items, "]");
        return out.write_all(b"[");
    }
    match term.kind() {
        Kind::Variable => out.write_all(b"null"),
        Kind::Integer => write!(out, "{term}"),
        Kind::Float if term.get().is_ok_and(f64::is_finite) => write!(out, "{term}"),
        Kind::Atom if let Ok(truth) = term.get::<bool>() => write!(out, "{truth}"),
        Kind::Dict => {
            work.push(Part::Text("}"));
            for (position, (key, value)) in term.entries().enumerate().rev() {
                work.extend([Part::Value(value), Part::Text(":"), Part::Key(key)]);
                work.extend((position > 0).then_some(Part::Text(",")));
            }
            out.write_all(b"{")
        }
        Kind::Compound => write_compound(out, term, work),
        _ => Ok(serde_json::to_writer(out, &term.get().unwrap_or_else(|_| term.to_string()))?),
    }
}

fn write_compound(out: &mut impl Write, term: &Term, work: &mut Vec<Part>) -> io::Result<()> {
    let is_list_cell = |term: &Term| term.name() == Some(".") && term.args().len() == 2;
    match term.arg(0).zip(term.arg(1)).filter(|(_, rest)| is_list_cell(term) && is_list_cell(rest)) {
        Some((item, rest)) => {
            work.extend([Part::Text("]}"), Part::Improper(rest), Part::Text(","), Part::Value(item)])
        }
        None => push_items(work, term.args().collect(), "]}"),
    }
    out.write_all(b"{\"functor\":")?;
    serde_json::to_writer(&mut *out, &term.name())?;
    out.write_all(b",\"args\":[")
}

fn push_items(work: &mut Vec<Part>, items: Vec<Term>, close: &'static str) {
    work.push(Part::Text(close));
    for (position, item) in items.into_iter().enumerate().rev() {
        work.push(Part::Value(item));
        work.extend((position > 0).then_some(Part::Text(",")));
    }
}
