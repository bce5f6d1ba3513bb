//! The zone of an engine's local time.

use std::fs;
use std::path::Path;

use jiff::tz::TimeZone;

use super::Environment;

/// No file of zone rules comes near this size.
const LARGEST_FILE: u64 = 1 << 20;

/// When summer time holds in a POSIX rule that does not say, as in the C library.
const USUAL_SUMMER: &str = ",M3.2.0,M11.1.0";

impl Environment {
    /// The zone that `TZ` gives, as this engine sees it, or else the system's. The error is a `TZ` that means
    /// nothing.
    pub fn time_zone(&self, may_read_files: bool) -> Result<TimeZone, String> {
        if !cfg!(feature = "time-zones") {
            return Ok(TimeZone::UTC);
        }
        let Some(setting) = self.variable("TZ") else {
            return Ok(TimeZone::try_system_with_tz_env(None).unwrap_or(TimeZone::UTC));
        };
        // Jiff's own reading of `TZ` would open any file that a program names.
        let setting = setting.to_string_lossy();
        let name = setting.strip_prefix(':').unwrap_or(&setting);
        let named = TimeZone::get(if name.is_empty() { "UTC" } else { name });
        let zone =
            TimeZone::posix(name).or(named).or_else(|_| TimeZone::posix(&format!("{name}{USUAL_SUMMER}")));
        let in_file = || may_read_files.then(|| read_zone(&self.path(name)))?;
        zone.ok().or_else(in_file).ok_or_else(|| setting.to_string())
    }
}

fn read_zone(path: &Path) -> Option<TimeZone> {
    path.metadata().ok().filter(|about| about.is_file() && about.len() < LARGEST_FILE)?;
    TimeZone::tzif("local", &fs::read(path).ok()?).ok()
}
