//! Reading the time, and letting it pass.

use std::time::{Duration, Instant, SystemTime};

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

pub fn time_of_day() -> SystemTime {
    SystemTime::now()
}

pub fn since_1970() -> Duration {
    time_of_day().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default()
}

/// The processor time that the whole process has used.
pub fn cpu_time() -> Duration {
    cpu_time::ProcessTime::try_now().map(|time| time.as_duration()).unwrap_or_default()
}

/// Waits for as long as `keep_going` allows.
pub fn sleep<E>(length: Duration, keep_going: impl Fn() -> Result<(), E>) -> Result<(), E> {
    let start = now();
    while let Some(left) = length.checked_sub(since(start)) {
        keep_going()?;
        std::thread::sleep(left.min(NAP));
    }
    Ok(())
}
