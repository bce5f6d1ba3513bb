//! A date and a time of day, in any year.
//!
//! Jiff knows the years up to 9999. The calendar repeats every 400 years, so the others are moved into its
//! range by whole cycles.

use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::tz::{AmbiguousOffset, Offset, TimeZone};

const CYCLE_YEARS: i128 = 400;
const CYCLE_SECONDS: i128 = 146_097 * 86_400;

/// So many cycles before and after 1970 are in Jiff's range, with one to spare.
const KNOWN_CYCLES: i128 = 18;

/// How a zone stands to UTC at some time.
#[derive(Clone)]
pub struct Shift {
    /// Seconds west of Greenwich.
    pub west: i64,
    pub name: Option<String>,
    pub is_summer: Option<bool>,
}

impl Shift {
    pub fn fixed(west: i64) -> Shift {
        Shift { west, name: None, is_summer: None }
    }

    pub fn utc() -> Shift {
        Shift { name: Some("UTC".into()), ..Shift::fixed(0) }
    }

    pub fn at(zone: &TimeZone, stamp: i128) -> Shift {
        let info = zone.to_offset_info(fold(stamp).1);
        let (name, is_summer) = (Some(info.abbreviation().into()), Some(info.dst().is_dst()));
        Shift { west: -i64::from(info.offset().seconds()), name, is_summer }
    }
}

/// Seconds since 1970 began, as so many cycles and a time that Jiff knows.
fn fold(seconds: i128) -> (i128, Timestamp) {
    let cycles = seconds / CYCLE_SECONDS;
    let cycles = cycles - cycles.clamp(-KNOWN_CYCLES, KNOWN_CYCLES);
    (cycles, Timestamp::constant((seconds - cycles * CYCLE_SECONDS) as i64, 0))
}

/// What a clock in UTC would have to count to show these fields, from the year to the minute. Each may overflow
/// into the one before.
pub fn clock_seconds(fields: [i64; 5]) -> i128 {
    let [year, month, day, hour, minute] = fields.map(i128::from);
    let year = year + (month - 1).div_euclid(12);
    let first = Date::constant(year.rem_euclid(CYCLE_YEARS) as i16, (month - 1).rem_euclid(12) as i8 + 1, 1);
    let start = i128::from(first.duration_since(Date::constant(1970, 1, 1)).as_secs());
    year.div_euclid(CYCLE_YEARS) * CYCLE_SECONDS + start + (((day - 1) * 24 + hour) * 60 + minute) * 60
}

/// The stamps at which the clocks of a zone show a time, the later first. A time that they skip is read as if they
/// had not been changed yet.
pub fn stamps_showing(zone: &TimeZone, clock: i128) -> [i128; 2] {
    let offsets = match zone.to_ambiguous_timestamp(Offset::UTC.to_datetime(fold(clock).1)).offset() {
        AmbiguousOffset::Unambiguous { offset } | AmbiguousOffset::Gap { before: offset, .. } => [offset; 2],
        AmbiguousOffset::Fold { before, after } => [after, before],
    };
    offsets.map(|offset| clock - i128::from(offset.seconds()))
}

pub struct Moment {
    /// Whole seconds since 1970 began, and the rest of one.
    pub stamp: i128,
    pub fraction: f64,
    pub shift: Shift,
}

impl Moment {
    /// What the calendar and the clock show, and the years to add to that.
    pub fn civil(&self) -> (DateTime, i128) {
        let (cycles, time) = fold(self.stamp - i128::from(self.shift.west));
        (Offset::UTC.to_datetime(time), cycles * CYCLE_YEARS)
    }
}
