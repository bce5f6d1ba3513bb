//! What the engine has spent.

use std::time::Duration;

use crate::builtins::args;
use crate::error::{Exception, Formal, Result};
use crate::platform::clock;
use crate::report::{goal_place, profile_table};
use crate::system::{Builtin, Prolog};
use crate::term::{Cell, Store};

pub const BUILTINS: &[Builtin] = &[
    test!("$uptime(-Seconds)", uptime, "The age of the engine. Unlike walltime, this starts no lap."),
    test!(
        "$copied(-Sizes)",
        copied,
        "Sizes tells how many elements of arrays each of some goals has copied."
    ),
    test!(
        "$copier(+Position, -File, -Line)",
        copier,
        "The goal at Position in that list, from 0, stands here."
    ),
    test!("$start_profile(-Outer)", start_profile, "Starts a profile, within Outer others."),
    test!("$end_profile(+Outer, -Table)", end_profile, "Ends that profile, and Table shows it."),
    test!(
        "statistics(+Key, -Value)",
        statistics,
        "Reads cputime, runtime, walltime, real_time, epoch, inferences, memory, stack, stack_limit, collections, array_copies, native_units, native_bytes or native_exits."
    ),
];

/// Each sample is added to all the profiles that are being taken.
const MOST_PROFILES: usize = 16;

fn statistics(m: &mut Prolog, [key, value]: [Cell; 2]) -> Result<bool> {
    let milliseconds = |time: Duration| time.as_millis() as i64;
    let name = m.store.atoms.shared_text(args::atom(m, key)?);
    let clocks = &mut m.system.clocks;
    let found = match &*name {
        "cputime" | "process_cputime" => m.store.float(clock::cpu_time().as_secs_f64()),
        "runtime" => lap(&mut m.store, milliseconds(clock::cpu_time()), &mut clocks.runtime),
        "walltime" => lap(&mut m.store, milliseconds(clock::since(clocks.start)), &mut clocks.walltime),
        "real_time" => {
            let now = clock::since_1970();
            lap(&mut m.store, now.as_secs().cast_signed(), &mut clocks.real_time)
        }
        "inferences" => m.store.integer(m.inferences().cast_signed()),
        "collections" => m.store.integer(m.collections().cast_signed()),
        "native_units" => m.store.integer(m.native_counts().units.cast_signed()),
        "native_bytes" => Cell::count(m.native_counts().bytes),
        "native_exits" => m.store.integer(m.native_counts().exits.cast_signed()),
        "array_copies" => {
            let count = m.copies().count;
            m.store.integer(count.cast_signed())
        }
        "epoch" | "process_epoch" => {
            let now = clock::since_1970();
            let start = now.saturating_sub(clock::since(clocks.start));
            m.store.float(start.as_secs_f64())
        }
        "stack" | "globalused" => m.store.big(&m.store.term_bytes().into()),
        "stack_limit" => m.store.big(&m.store.budget.memory_limit.into()),
        "memory" | "core" | "global_stack" => {
            let used_and_free = [m.count_memory(), m.store.headroom()];
            let sizes = used_and_free.map(|bytes| m.store.big(&bytes.into()));
            m.store.list(&sizes)
        }
        _ => return Err(Exception::domain("statistics_key", key)),
    };
    Ok(m.store.unify(value, found))
}

fn uptime(m: &mut Prolog, [seconds]: [Cell; 1]) -> Result<bool> {
    let age = m.store.float(clock::since(m.system.clocks.start).as_secs_f64());
    Ok(m.store.unify(seconds, age))
}

fn start_profile(m: &mut Prolog, [outer]: [Cell; 1]) -> Result<bool> {
    if m.open_profiles() >= MOST_PROFILES {
        return Err(Formal::Resource("profiles").into());
    }
    let count = Cell::count(m.start_profile());
    Ok(m.store.unify(outer, count))
}

fn end_profile(m: &mut Prolog, [outer, table]: [Cell; 2]) -> Result<bool> {
    let Some(profile) = m.end_profile(args::count(m, outer)?) else { return Ok(false) };
    let text = profile_table(m, &profile);
    let text = m.store.string(&text);
    Ok(m.store.unify(table, text))
}

fn copied(m: &mut Prolog, [list]: [Cell; 1]) -> Result<bool> {
    let sizes: Vec<Cell> = m.copies().elements.values().map(|&size| Cell::count(size as usize)).collect();
    let sizes = m.store.list(&sizes);
    Ok(m.store.unify(list, sizes))
}

fn copier(m: &mut Prolog, [position, file, line]: [Cell; 3]) -> Result<bool> {
    let position = args::count(m, position)?;
    let goal = m.copies().elements.get_index(position).and_then(|(&goal, _)| goal);
    let Some((origin, goal)) = goal.and_then(|it| Some((it.origin?, it.goal))) else { return Ok(false) };
    let own = goal.and_then(|goal| goal_place(m, origin, goal)).map_or(origin.line as usize, |it| it.line);
    Ok(m.store.unify(file, origin.file.cell()) && m.store.unify(line, Cell::count(own)))
}

/// The list of what a clock shows and its advance since the last look.
fn lap(store: &mut Store, now: i64, last: &mut i64) -> Cell {
    let times = [now, now - std::mem::replace(last, now)].map(|time| store.integer(time));
    store.list(&times)
}
