//! Reading the time, and letting it pass.

use std::time::Duration;

pub use super::host::Instant;
use super::host::{SystemTime, pause};

/// How long a wait goes without a look for an interrupt or a deadline.
pub(super) const NAP: Duration = Duration::from_millis(10);

/// The time for deadlines and intervals, which never goes back.
#[inline]
pub fn now() -> Instant {
    Instant::now()
}

pub fn since(start: Instant) -> Duration {
    now().saturating_duration_since(start)
}

pub fn since_1970() -> Duration {
    SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default()
}

/// The processor time that the whole process has used.
#[cfg(any(unix, windows))]
pub fn cpu_time() -> Duration {
    cpu_time::ProcessTime::try_now().map(|time| time.as_duration()).unwrap_or_default()
}

/// Where the system does not tell that, it is the time since it was first asked for.
#[cfg(not(any(unix, windows)))]
pub fn cpu_time() -> Duration {
    static START: std::sync::LazyLock<Instant> = std::sync::LazyLock::new(now);
    since(*START)
}

/// Waits for as long as `keep_going` allows.
pub fn sleep<E>(length: Duration, keep_going: impl Fn() -> Result<(), E>) -> Result<(), E> {
    let start = now();
    while let Some(left) = length.checked_sub(since(start)) {
        keep_going()?;
        pause(left.min(NAP));
    }
    Ok(())
}
