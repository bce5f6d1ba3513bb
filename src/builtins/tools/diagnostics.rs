//! What the library needs for messages, `style_check/1` and `pegboard --check`.

use crate::builtins::args;
use crate::error::Result;
use crate::system::{Builtin, Prolog};
use crate::term::Cell;
use crate::term::names::{atom, functor};
use crate::{load, program, report};

pub const BUILTINS: &[Builtin] = &[
    test!("$advice(+Ball, -Text)", advice, "Text says what to do about an exception."),
    test!("$allowed(+Style, -Old, ?New)", allowed, "Tells and sets whether a style goes without a warning."),
    test!(
        "$effects(:Directive, -Parts)",
        effects,
        "Parts has a part(Effect, IsAlwaysObeyed, Module:Goal) for each goal."
    ),
    test!("$has_modes(:Indicator)", has_modes, "Source text may call a predicate with modes by this name."),
    test!(
        "$report_call(+File, +Start, +End, +Ball, +Count)",
        report_call,
        "Reports the Count-th call in the files."
    ),
];

fn advice(m: &mut Prolog, [ball, text]: [Cell; 2]) -> Result<bool> {
    let found = report::advice(m, ball).map(|hint| m.store.string(&hint));
    Ok(found.is_some_and(|found| m.store.unify(text, found)))
}

/// Fails for a style that the loader does not check.
fn allowed(m: &mut Prolog, [name, old, new]: [Cell; 3]) -> Result<bool> {
    let style = &mut m.program.loaded.style;
    let setting = match name.as_atom().map(|name| m.store.text(name)) {
        Some("singleton") => &mut style.allows_singletons,
        Some("discontiguous") => &mut style.allows_scattering,
        _ => return Ok(false),
    };
    let found = if *setting { atom::TRUE } else { atom::FALSE };
    *setting = new.as_atom().unwrap_or(found) == atom::TRUE;
    Ok(m.store.unify(old, found.cell()))
}

fn effects(m: &mut Prolog, [directive, list]: [Cell; 2]) -> Result<bool> {
    let mut parts = Vec::new();
    for (effect, module, goal) in load::effects(m, m.module(), directive) {
        let is_obeyed = if effect.is_always_obeyed() { atom::TRUE } else { atom::FALSE };
        let goal = m.store.compound(functor::COLON, &[module.cell(), goal]);
        let part = [m.store.atom(effect.name()), is_obeyed.cell(), goal];
        parts.push(m.store.named("part", &part));
    }
    let parts = m.store.list(&parts);
    Ok(m.store.unify(list, parts))
}

fn count(term: Cell) -> usize {
    term.as_int().and_then(|count| count.try_into().ok()).unwrap_or(usize::MAX)
}

fn has_modes(m: &mut Prolog, [indicator]: [Cell; 1]) -> Result<bool> {
    let (module, indicator) = m.store.strip_module(atom::USER, indicator);
    let functor = program::indicator_of(&m.store, indicator);
    Ok(functor.is_ok_and(|functor| crate::db::Inquiry::from(m.db()).signature(module, functor).is_some()))
}

fn report_call(m: &mut Prolog, [file, start, end, ball, nth]: [Cell; 5]) -> Result<bool> {
    Ok(load::report_call(m, args::atom(m, file)?, count(start)..count(end), ball, count(nth)).is_some())
}
