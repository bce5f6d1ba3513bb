//! What to do about an error. This is worked out for a report, and never for a ball that is only thrown.

use crate::program::{all_exports, indicator_of, is_autoloaded, stored_functor};
use crate::state::LOOP_BRACKETS;
use crate::syntax::LOOP_FORMS;
use crate::system::{Prolog, show};
use crate::term::names::{atom, functor};
use crate::term::{Atom, Cell, Functor};

/// The most predicates that one suggestion names.
const MOST_NAMED: usize = 4;

/// Longer names are not compared, since that takes quadratic time.
const LONGEST_NAME: usize = 100;

/// The hint for an exception, a line for each thing to try.
pub fn advice(m: &Prolog, ball: Cell) -> Option<String> {
    let [formal, context] = m.store.args_of(ball, functor::ERROR)?;
    let (kind, args) = m.store.callable(formal)?;
    let name_of = |term: Cell| m.store.deref(term).as_atom().map(|name| m.store.text(name));
    let remark = m.store.args_of(context, functor::CONTEXT).and_then(|[_, remark]| name_of(remark));
    let hint = match (m.store.text(kind.name()), args.first().and_then(|&first| name_of(first)), args) {
        ("existence_error", Some("procedure"), &[_, indicator]) => {
            let (module, indicator) = m.store.strip_module(atom::USER, indicator);
            return instead_of(m, module, indicator_of(&m.store, indicator).ok()?);
        }
        ("instantiation_error", ..) if remark == Some("in arithmetic") => {
            "arithmetic needs a value for each variable; put the goal that binds it first"
        }
        ("type_error", Some("evaluable"), &[_, indicator]) => {
            match m.store.args_of(indicator, functor::SLASH).map(|[_, arity]| arity.as_int()) {
                Some(Some(0)) => {
                    "arithmetic needs numbers, and this is an atom. A variable starts with a capital letter; \
                     to compare other terms, use `=` or `==`"
                }
                _ => "`is` and the comparisons evaluate numbers; to build or match a term, use `=`",
            }
        }
        ("permission_error", Some("modify"), &[_, _, indicator]) => {
            match indicator_of(&m.store, indicator).ok()? {
                functor::COMMA => "a clause has one head; end each fact with a full stop, and not a comma",
                functor if m.db().resolve(atom::USER, functor).is_none() => {
                    "give your predicate another name"
                }
                _ => return None,
            }
        }
        ("permission_error", Some("negate"), _) => {
            "negate a tabled goal with `tnot/1`; a cut or a condition belongs outside the recursion"
        }
        ("permission_error", Some("aggregate"), _) => {
            "let an answer mode such as `min` or `lattice` do this, or move it outside the recursion"
        }
        ("type_error", Some("callable"), _) => {
            "a head or a goal is a name, with or without arguments, as in `likes(ann, X)`"
        }
        ("evaluation_error", Some("zero_divisor"), _) => "test the divisor first, as in `Divisor =\\= 0`",
        ("resource_error", Some("memory"), _) => {
            "check that the recursion has a base case, and that each call comes nearer to it; \
             a rule that starts by calling itself never does"
        }
        _ => return None,
    };
    Some(hint.into())
}

/// How many slips of the hand lie between two names, if they are few enough for one to be meant as the other.
pub fn distance(written: &str, meant: &str) -> Option<usize> {
    let most = (written.len() / 3).min(2);
    if written.len().abs_diff(meant.len()) > most.max(1) || written.len() > LONGEST_NAME {
        return None;
    }
    let most = most.max(usize::from(meant.len() > 2 && written.len() > 1));
    let found = strsim::osa_distance(&written.to_lowercase(), &meant.to_lowercase());
    (found <= most).then_some(found)
}

/// What a call of an unknown predicate may have been meant for.
fn instead_of(m: &Prolog, module: Atom, functor: Functor) -> Option<String> {
    let (name, arity) = (m.store.text(functor.name()), functor.arity());
    match (name, arity) {
        ("for", 2) if !m.store.is_iso() => return Some(LOOP_FORMS.into()),
        ("for", 6..) | ("while", 3..) if !m.store.is_iso() => return Some(LOOP_BRACKETS.into()),
        // That of library(main) only calls the program's main/1.
        ("main", 0) if !has_namesake(m, functor) => {
            return Some("no clause for main/0 has been loaded; one that has an error is left out".into());
        }
        _ => {}
    }
    let mut lines: Vec<String> = where_it_is(m, module, functor).into_iter().collect();
    let mut known = visible(m, module);
    known.retain(|&(_, other, count)| !other.starts_with('$') && (other, count) != (name, arity));
    let listed = |mut found: Vec<(&str, usize)>, joint: &str| {
        found.dedup();
        let text = |&(name, arity): &(&str, usize)| format!("{name}/{arity}");
        (!found.is_empty()).then(|| found.iter().take(MOST_NAMED).map(text).collect::<Vec<_>>().join(joint))
    };

    let mut namesakes: Vec<_> = known.iter().filter(|it| it.1 == name).map(|it| (it.1, it.2)).collect();
    namesakes.sort_by_key(|&(_, count)| (count.abs_diff(arity), count));
    let has_namesakes = !namesakes.is_empty();
    let namesakes = listed(namesakes, ", ");
    lines.extend(namesakes.map(|all| format!("the name is known with another number of arguments: {all}")));

    // With a better explanation at hand, only the program's own predicates that fit the call are worth a line.
    let is_explained = has_namesakes || !lines.is_empty();
    known.retain(|&(is_own, other, count)| other != name && (!is_explained || is_own && count == arity));
    // A short name is near to many.
    known.retain(|&(is_own, _, count)| is_own || count == arity || name.len() > 3);
    let rank = |(is_own, other, count): (bool, _, _)| {
        Some(((distance(name, other)?, count != arity), !is_own, other, count))
    };
    let mut near: Vec<((usize, bool), bool, &str, usize)> = known.into_iter().filter_map(rank).collect();
    near.sort_unstable();
    let best = near.iter().filter(|it| it.0 == near[0].0 || !it.1 && it.3 == arity);
    let best = listed(best.map(|it| (it.2, it.3)).collect(), " or ");
    lines.extend(best.map(|all| format!("did you mean {all}?")));
    (!lines.is_empty()).then(|| lines.join("\n"))
}

/// Whether the program defines a name, in any module and with any number of arguments.
fn has_namesake(m: &Prolog, functor: Functor) -> bool {
    let mut own = m.db().predicates().filter(|it| it.is_defined() && !m.db().is_library(it.key.module));
    own.any(|it| it.key.functor.name() == functor.name())
}

/// The name and arity of all that a module can call, after whether it is the program's own.
fn visible(m: &Prolog, module: Atom) -> Vec<(bool, &str, usize)> {
    let db = m.db();
    let reached = db.predicates().map(|it| it.key).filter(|key| db.resolve(module, key.functor).is_some());
    let own = reached.map(|key| {
        let moded = db.declarations().pair_form(key.module, key.functor);
        let written = moded.map_or(key.functor, |(_, signature)| signature.declared);
        (!db.is_library(key.module), m.store.text(written.name()), written.arity())
    });
    let built_in = m.program.builtins.iter().map(|it| it.name_and_arity());
    let constructs = crate::goals::CONSTRUCTS.iter().map(|it| it.name_and_arity());
    let library =
        all_exports().filter(|&(file, ..)| is_autoloaded(file)).map(|(_, name, arity)| (name, arity));
    own.chain(built_in.chain(constructs).chain(library).map(|(name, arity)| (false, name, arity))).collect()
}

/// Says how to reach a predicate that exists, but not for this module.
fn where_it_is(m: &Prolog, module: Atom, functor: Functor) -> Option<String> {
    let (name, arity) = (m.store.text(functor.name()), functor.arity());
    let is_elsewhere = |owner| owner != module && !m.db().is_library(owner);
    let Some(owner) = m.db().predicates().filter(|it| it.is_defined()).map(|it| it.key).find_map(|key| {
        let is_it = || key.functor == stored_functor(m, key.module, functor);
        (key.functor.name() == functor.name() && is_elsewhere(key.module) && is_it()).then_some(key.module)
    }) else {
        let (file, ..) = all_exports().find(|&(_, own, count)| (own, count) == (name, arity))?;
        return Some(format!("it is in a library: add `:- use_module(library({file})).`"));
    };
    let (declared, shown) = (m.db().modules().get(owner), show(m, owner.cell()));
    Some(match declared.filter(|it| it.exports.contains(&functor)).and_then(|it| it.file) {
        Some(file) => format!("module {shown} exports it: add `:- use_module({}).`", show(m, file.cell())),
        None => format!("it is private to module {shown}: export it, or put `{shown}:` before the call"),
    })
}
