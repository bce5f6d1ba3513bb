//! Environment variables and the time of day.

use std::ffi::OsStr;
use std::time::{Duration, SystemTime};

use crate::arith::Number;
use crate::builtins::args;
use crate::builtins::text::atoms::unify_text;
use crate::error::{Exception, Result};
use crate::machine::Flow;
use crate::platform::clock;
use crate::system::{Builtin, Grant, Prolog};
use crate::term::names::atom;
use crate::term::{Cell, Store};

pub const BUILTINS: &[Builtin] = &[
    test!("getenv(+Name, -Value)", getenv, "Value is that of an environment variable.")
        .needs(Grant::Environment),
    test!("setenv(+Name, +Value)", setenv, "Sets an environment variable, for this engine alone.")
        .needs(Grant::Environment),
    test!("unsetenv(+Name)", setenv, "Removes an environment variable, for this engine alone.")
        .needs(Grant::Environment),
    test!("get_time(-Stamp)", get_time, "Stamp is the number of seconds since 1970 began, as a float.")
        .pure(),
    control!("sleep(+Seconds)", sleep, "Waits for so many seconds.").pure(),
];

/// A name or a value that the operating system gave. With its bad bytes replaced it would mean something else.
pub fn system_text(text: &OsStr) -> Result<&str> {
    text.to_str().ok_or_else(|| {
        Exception::representation("encoding").because(format!("{} is not UTF-8", text.display()))
    })
}

fn getenv(m: &mut Prolog, [name, value]: [Cell; 2]) -> Result<bool> {
    let Some(found) = m.system.environment.variable(&args::text(m, name)?) else { return Ok(false) };
    unify_text(m, value, system_text(&found)?, Store::atom)
}

fn setenv(m: &mut Prolog, args: &[Cell]) -> Result<bool> {
    let (name, value) =
        (args::text(m, args[0])?, args.get(1).map(|&value| args::text(m, value)).transpose()?);
    m.store.charge(name.len() + value.as_deref().map_or(0, str::len))?;
    m.system.environment.set_variable(&name, value.as_deref());
    Ok(true)
}

pub fn unify_time(m: &mut Prolog, stamp: Cell, time: SystemTime) -> bool {
    let since = time.duration_since(SystemTime::UNIX_EPOCH);
    let seconds =
        m.store.float(since.map_or_else(|early| -early.duration().as_secs_f64(), |late| late.as_secs_f64()));
    m.store.unify(stamp, seconds)
}

fn get_time(m: &mut Prolog, [stamp]: [Cell; 1]) -> Result<bool> {
    Ok(unify_time(m, stamp, SystemTime::UNIX_EPOCH + clock::since_1970()))
}

fn sleep(m: &mut Prolog, [seconds]: [Cell; 1]) -> Result<Flow> {
    let seconds =
        Number::of(&m.store, seconds).ok_or_else(|| Exception::expected(&m.store, "float", seconds))?;
    let length = Duration::try_from_secs_f64(seconds.to_float()?.max(0.0)).unwrap_or(Duration::MAX);
    if let Some(trial) = &mut m.system.trial {
        trial.nap = Some((clock::now(), length));
        return Ok(Flow::Wait(atom::TRUE.cell()));
    }
    m.system.streams.flush_early();
    clock::sleep(length, || m.store.budget.keep_going())?;
    Ok(Flow::Proceed)
}
