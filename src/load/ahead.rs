//! Looking down a file before a directive runs the program, since a declaration holds for its whole file.

use super::checks::{check_clauses, keep_suspects};
use super::declare::{declare_early, settle_numbers};
use super::directives::{Effect, effects};
use super::items::{Form, Preview, preview};
use crate::db::Origin;
use crate::error::Result;
use crate::program::{directive_of, split_clause};
use crate::state;
use crate::syntax::ReadTerm;
use crate::system::{Ahead, Prolog, Stage, syntax_of};
use crate::term::{Atom, Cell};

/// Makes ready for a directive: the declarations further down hold already, and the faulty clauses so far are gone,
/// unless something further down may yet change what they mean.
pub(super) fn before_directive(m: &mut Prolog, module: Atom, goal: Cell) -> Result<()> {
    let needs_program = |(effect, _, goal): (Effect, Atom, Cell)| match effect {
        Effect::Runs => true,
        // A goal with arguments is translated here.
        Effect::Defers => {
            m.store.callable(goal).is_some_and(|(_, args)| m.store.deref(args[0]).is_compound())
        }
        _ => false,
    };
    if m.store.is_iso() || !effects(m, module, goal).into_iter().any(needs_program) {
        return Ok(());
    }
    // A later clause matters only if it redefines what state goes by, so a plain program is not parsed twice.
    let is_declared = is_settled(m, false)?;
    settle_numbers(m)?;
    if is_declared && keep_suspects(m) && is_settled(m, true)? { check_clauses(m) } else { Ok(()) }
}

/// Looks down the innermost file and those that it is a part of, unless that has been done.
fn is_settled(m: &mut Prolog, with_clauses: bool) -> Result<bool> {
    let mut is_settled = true;
    for depth in (0..m.system.loading.stack.len()).rev() {
        let load = &m.system.loading.stack[depth];
        let (offset, is_part, mut ahead) = (load.offset, load.is_part, load.ahead);
        if load.stage == Stage::Open {
            if offset >= ahead.until || with_clauses && !ahead.has_clauses {
                ahead = look_ahead(m, depth, with_clauses)?;
                m.system.loading.stack[depth].ahead = ahead;
            }
            is_settled &= offset >= ahead.settled;
        }
        if !is_part {
            break;
        }
    }
    Ok(is_settled)
}

fn look_ahead(m: &mut Prolog, depth: usize, has_clauses: bool) -> Result<Ahead> {
    let load = &m.system.loading.stack[depth];
    let (module, mut offset, mut settled) = (load.module, load.offset, 0);
    // The declarations in a branch may be skipped, and those in a unit of tests belong to another module.
    let (mut branches, mut units, syntax) = (load.branches.len(), 0, syntax_of(m, module));
    loop {
        let mark = m.store.mark();
        let is_neutral = match preview(m, depth, &mut offset, &syntax, has_clauses)? {
            Preview::End => return Ok(Ahead { until: usize::MAX, settled, has_clauses }),
            Preview::Unreadable => false,
            Preview::Term(read) => {
                match directive_of(&m.store, read.term).map(|goal| Effect::of(m, goal)) {
                    Some(Effect::If) => branches += 1,
                    Some(Effect::Endif) => branches = branches.saturating_sub(1),
                    Some(Effect::BeginsUnit) => units += 1,
                    Some(Effect::EndsUnit) if units > 0 => units -= 1,
                    // The rest is in another module, or has yet to be decoded.
                    Some(Effect::EndsUnit | Effect::Header | Effect::Encoding) => {
                        return Ok(Ahead { until: offset, settled: usize::MAX, has_clauses });
                    }
                    _ => {}
                }
                branches + units == 0 && take_early(m, depth, module, &read)?
            }
        };
        settled = if is_neutral { settled } else { offset };
        m.store.release(mark);
    }
}

/// Takes in a term if it is a declaration. Returns whether its own turn will leave other clauses as they are.
fn take_early(m: &mut Prolog, depth: usize, module: Atom, read: &ReadTerm) -> Result<bool> {
    let Some(goal) = directive_of(&m.store, read.term) else {
        return Ok(
            !split_clause(&mut m.store, module, read.term).is_ok_and(|(_, it, _)| state::is_keyword(it))
        );
    };
    if Form::of(m, read.term) != Form::Declaration {
        return Ok(effects(m, module, goal).iter().all(|it| matches!(it.0, Effect::Runs | Effect::Defers)));
    }
    let load = &m.system.loading.stack[depth];
    let (line, column) = load.source.position(read.span.start);
    let [line, column, offset] = [line, column, read.span.start].map(|number| number as u32);
    declare_early(m, module, goal, Origin { file: load.file, line, column, offset })
}
