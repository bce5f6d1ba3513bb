//! Times as text.

use jiff::civil::{Date, Time};
use jiff::fmt::strtime::{self, BrokenDownTime};
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;

use super::moment::Moment;

/// The forms of a day in ISO 8601. A month alone means its first day.
const ISO_DAYS: [&str; 7] = ["%Y-%m-%d", "%Y%m%d", "%G-W%V-%u", "%GW%V%u", "%Y-%j", "%Y%j", "%Y-%m"];

/// The stamp of a time in ISO 8601. Without an offset it is in UTC.
pub fn read_iso_8601(text: &str) -> Option<f64> {
    let (day, clock) = text.split_once(['T', ' ']).unwrap_or((text, "00"));
    let read = |form: &&str| {
        let mut fields = BrokenDownTime::parse(form, day).ok()?;
        if *form == "%Y-%m" {
            fields.set_day(Some(1)).ok()?;
        }
        // Jiff takes fewer digits than a field has, which would make the forms ambiguous.
        fields.to_date().ok().filter(|date| date.strftime(form).to_string() == day)
    };
    stamp_of(ISO_DAYS.iter().find_map(read)?, clock)
}

/// The stamp of a time such as `Wed, 04 Mar 2020 05:06:07 GMT`.
pub fn read_rfc_1123(text: &str) -> Option<f64> {
    let (mut fields, length) = BrokenDownTime::parse_prefix("%a, %d %b %Y ", text).ok()?;
    fields.set_weekday(None);
    stamp_of(fields.to_date().ok()?, &text.get(length..)?.replacen(' ', "", 1))
}

fn stamp_of(date: Date, clock: &str) -> Option<f64> {
    let text = format!("1970-01-01T{}", clock.replace("GMT", "Z").replace("UTC", "Z"));
    let pieces = Pieces::parse(&text).ok().filter(|pieces| pieces.time_zone_annotation().is_none())?;
    let time = pieces.time()?;
    let day = date.duration_since(pieces.date()) + time.duration_since(Time::midnight());
    // Jiff reads a leap second as the one before it. A stamp counts it as the one after.
    let is_leap = clock.replace(':', "").get(4..6) == Some("60");
    let east = pieces.to_numeric_offset().unwrap_or(Offset::UTC).seconds();
    let whole = day.as_secs() + i64::from(is_leap) - i64::from(east);
    Some(whole as f64 + f64::from(day.subsec_nanos()) / 1e9)
}

/// Follows the directives of `strftime`. The error is one that is unknown.
pub fn write<'f>(out: &mut String, mut format: &'f str, moment: &Moment) -> Result<(), &'f str> {
    while let Some(start) = format.find('%') {
        out.push_str(&format[..start]);
        let letter =
            format[start + 1..].trim_start_matches(|c: char| "-_^:".contains(c) || c.is_ascii_digit());
        let end = format.len() - letter.len() + letter.chars().next().map_or(0, char::len_utf8);
        directive(out, &format[start..end], moment).ok_or(&format[start..end])?;
        format = &format[end..];
    }
    out.push_str(format);
    Ok(())
}

/// Jiff writes all but the years, which it may not know, and what SWI-Prolog writes otherwise.
fn directive(out: &mut String, directive: &str, moment: &Moment) -> Option<()> {
    let (time, more_years) = moment.civil();
    let [year, week_year] =
        [time.year(), time.iso_week_date().year()].map(|year| i128::from(year) + more_years);
    let offset = |between: &str| {
        let (sign, minutes) =
            (if moment.shift.west > 0 { '-' } else { '+' }, moment.shift.west.unsigned_abs() / 60);
        format!("{sign}{:02}{between}{:02}", minutes / 60, minutes % 60)
    };
    let text = match &directive[1..] {
        "c" | "+" => return write(out, "%a %b %e %T %Y", moment).ok(),
        "D" | "x" => return write(out, "%m/%d/%y", moment).ok(),
        "F" => return write(out, "%Y-%m-%d", moment).ok(),
        "r" => return write(out, "%I:%M:%S %p", moment).ok(),
        "Y" | "-Y" => year.to_string(),
        "G" | "-G" => week_year.to_string(),
        "C" => format!("{:02}", year.div_euclid(100)),
        "y" => format!("{:02}", year.rem_euclid(100)),
        "-y" => year.rem_euclid(100).to_string(),
        "g" => format!("{:02}", week_year.rem_euclid(100)),
        "s" => moment.stamp.to_string(),
        "z" => offset(""),
        ":z" => offset(":"),
        "Z" => moment.shift.name.clone().unwrap_or_else(|| offset("")),
        "f" => decimals(moment.fraction, 6),
        other if other.ends_with('f') => decimals(moment.fraction, other[..other.len() - 1].parse().ok()?),
        other if other.ends_with(|letter| "aAbBdehHIjklmMnpPRStTuUVwWX%".contains(letter)) => {
            strtime::format(directive, time).ok()?
        }
        other if other.ends_with(['Y', 'G']) && more_years == 0 => strtime::format(directive, time).ok()?,
        _ => return None,
    };
    out.push_str(&text);
    Some(())
}

/// The digits of a fraction, rounded but never up to the next second.
fn decimals(fraction: f64, count: u8) -> String {
    let count = usize::from(count);
    let text = format!("{fraction:.count$}");
    text.strip_prefix("0.").map_or_else(|| "9".repeat(count), String::from)
}
