//! A profile as a table.

use std::fmt::Write;
use std::time::Duration;

use foldhash::HashMap;

use crate::machine::{Activity, Callee, Profile};
use crate::program::stored_functor;
use crate::system::{Prolog, show};
use crate::term::names::atom;
use crate::term::{Atom, Functor};

/// The most lines, and the least share of the time that is worth one.
const MOST_ROWS: usize = 12;
const LEAST_SHARE: f64 = 0.005;

#[derive(Default)]
struct Row {
    time: Duration,
    /// What the predicate has waited for longest.
    callee: Option<(Duration, Callee)>,
}

/// The predicates that took most of the time, each with the built-ins and the library that it called.
pub fn profile_table(m: &mut Prolog, profile: &Profile) -> String {
    let mut rows = HashMap::<Activity, Row>::default();
    for (&activity, &time) in profile {
        let (key, callee) = match activity {
            Activity::Running(own, callee) => (Activity::Running(own, None), callee),
            Activity::Collecting => (activity, None),
        };
        let row = rows.entry(key).or_default();
        row.time += time;
        row.callee = row.callee.into_iter().chain(callee.map(|it| (time, it))).max_by_key(|&(time, _)| time);
    }
    let total: Duration = profile.values().sum();
    if total.is_zero() {
        return "% There was too little time for a profile.\n".into();
    }
    let mut rows = Vec::from_iter(rows);
    rows.sort_by_key(|(_, row)| std::cmp::Reverse(row.time));
    rows.retain(|(_, row)| row.time.div_duration_f64(total) >= LEAST_SHARE);
    rows.truncate(MOST_ROWS);
    let cells: Vec<[String; 2]> = rows.iter().map(|(activity, row)| describe(m, *activity, row)).collect();
    let width = cells.iter().map(|[name, _]| name.chars().count()).max().unwrap_or_default();
    let mut table = format!("% Where {:.3} seconds went:\n", total.as_secs_f64());
    for ((_, Row { time, .. }), [name, remark]) in rows.iter().zip(cells) {
        let (share, seconds) = (100.0 * time.div_duration_f64(total), time.as_secs_f64());
        let line = format!("% {share:5.1}% {seconds:8.3}  {name:width$}  {remark}");
        _ = writeln!(table, "{}", line.trim_end());
    }
    table
}

/// The name of a row, and what follows that.
fn describe(m: &mut Prolog, activity: Activity, row: &Row) -> [String; 2] {
    let (name, place) = match activity {
        Activity::Collecting => ("the collector".into(), None),
        Activity::Running(None, _) => ("no predicate".into(), None),
        Activity::Running(Some((module, functor)), _) => {
            (name_of(m, module, functor), place_of(m, module, functor))
        }
    };
    let callee = row.callee.filter(|&(time, _)| time > row.time / 2).map(|(_, callee)| match callee {
        Callee::Builtin(id) => match m.program.builtins[usize::from(id.0)].name_and_arity() {
            (name, _) if name == m.store.text(atom::LOAD) => "mostly in loading".into(),
            (name, _) if name.starts_with('$') => "mostly in built-ins".into(),
            (name, arity) => format!("mostly in {name}/{arity}"),
        },
        Callee::Library(module) if m.db().modules().get(module).is_some_and(|it| !it.is_built_in) => {
            format!("mostly in {}", m.store.text(module))
        }
        Callee::Library(_) => "mostly in built-ins".into(),
    });
    [name, Vec::from_iter(place.into_iter().chain(callee)).join(", ")]
}

fn name_of(m: &mut Prolog, module: Atom, functor: Functor) -> String {
    let indicator = m.store.indicator(functor);
    let indicator = if module == atom::USER { indicator } else { m.store.qualified(module, indicator) };
    show(m, indicator)
}

/// Where a predicate's first clause stands.
fn place_of(m: &Prolog, module: Atom, functor: Functor) -> Option<String> {
    let (_, predicate) = m.db().find(module, stored_functor(m, module, functor))?;
    let origin = predicate.clauses().iter().next()?.1.origin()?;
    Some(format!("{}:{}", m.store.text(origin.file), origin.line))
}
