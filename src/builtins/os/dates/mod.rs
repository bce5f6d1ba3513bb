//! Dates and times in the Gregorian calendar. An offset counts seconds west of Greenwich.

mod moment;
mod text;

use jiff::tz::TimeZone;

use self::moment::{Moment, Shift, clock_seconds, stamps_showing};
use crate::arith::Number;
use crate::builtins::args;
use crate::builtins::text::atoms::unify_text;
use crate::error::{Exception, Result};
use crate::system::{Builtin, Grants, Prolog};
use crate::term::{Cell, Store};

pub const BUILTINS: &[Builtin] = &[
    test!(
        "date_time_stamp(+Date, -Stamp)",
        date_time_stamp,
        "Stamp is the time of date(Y,M,D,H,Mn,S,Offset,Zone,DST) or date(Y,M,D), whose fields may overflow. Without an Offset it is local."
    ),
    test!(
        "stamp_date_time(+Stamp, -Date, +Zone)",
        stamp_date_time,
        "Date is the date/9 of Stamp in a Zone: 'UTC', local or an offset."
    ),
    test!("$format_time(+Format, +Time, -String)", format_time, "The text that format_time/3 writes."),
    test!("$parse_time(+Text, ?Format, -Stamp)", parse_time, "Does the work of parse_time/3."),
];

fn local_zone(m: &mut Prolog) -> Result<TimeZone> {
    let Grants { files, environment, .. } = m.program.grants;
    let zone = if environment { m.system.environment.time_zone(files) } else { Ok(TimeZone::UTC) };
    zone.map_err(|setting| {
        Exception::existence("time_zone", m.store.atom(&setting))
            .because("TZ is neither a zone such as Europe/Paris nor a rule such as CET-1")
    })
}

/// A number of seconds, as the whole ones and the rest.
fn seconds(m: &Prolog, term: Cell) -> Result<(i128, f64)> {
    match Number::of(&m.store, term).ok_or_else(|| Exception::expected(&m.store, "float", term))? {
        Number::Int(whole) => Ok((whole.into(), 0.0)),
        Number::Float(value) if value.abs() < i64::MAX as f64 => {
            Ok((value.floor() as i128, (value - value.floor()).min(1.0_f64.next_down())))
        }
        _ => Err(Exception::domain("time_stamp", term)),
    }
}

/// The atom for a field that has no value.
fn is_dash(m: &Prolog, term: Cell) -> bool {
    term.as_atom().is_some_and(|atom| m.store.text(atom) == "-")
}

/// The last three fields of a date/9.
fn shift_fields(store: &mut Store, shift: &Shift) -> [Cell; 3] {
    let summer = shift.is_summer.map_or("-", |is_summer| if is_summer { "true" } else { "false" });
    [store.integer(shift.west), store.atom(shift.name.as_deref().unwrap_or("-")), store.atom(summer)]
}

/// The time that a date means. Its unbound fields get their values.
fn moment_of_date(m: &mut Prolog, date: Cell) -> Result<Moment> {
    let given = match m.store.struct_parts(date) {
        Some((functor, fields))
            if m.store.text(functor.name()) == "date" && matches!(fields.len(), 3 | 9) =>
        {
            fields.to_vec()
        }
        _ => return Err(Exception::expected(&m.store, "time", date)),
    };
    let fields: [Cell; 9] =
        std::array::from_fn(|n| given.get(n).copied().unwrap_or_else(|| m.store.new_var()));
    let defaults = [Cell::int(1), Cell::int(1), Cell::int(0), Cell::int(0), m.store.float(0.0)];
    for (&field, default) in fields[1..].iter().zip(defaults) {
        if m.store.deref(field).is_var() {
            m.store.unify(field, default);
        }
    }
    let [year, month, day, hour, minute, second, offset, name, summer] =
        fields.map(|field| m.store.deref(field));
    let [year, month, day, hour, minute] =
        [year, month, day, hour, minute].map(|field| args::integer(m, field));
    let (second, fraction) = seconds(m, second)?;
    let clock = clock_seconds([year?, month?, day?, hour?, minute?]) + second;
    let word = |field: Cell| match field.is_var() || is_dash(m, field) {
        true => Ok(None),
        false => args::text(m, field).map(|text| Some(text.to_string())),
    };
    let (wanted_name, wanted_summer) = (word(name)?, word(summer)?.map(|word| word == "true"));
    if let Some(west) = args::optional(m, offset, args::integer)? {
        let shift = Shift { west, name: wanted_name, is_summer: wanted_summer };
        return Ok(Moment { stamp: clock + i128::from(west), fraction, shift });
    }

    let zone = if wanted_name.as_deref() == Some("UTC") { TimeZone::UTC } else { local_zone(m)? };
    let moments =
        stamps_showing(&zone, clock).map(|stamp| Moment { stamp, fraction, shift: Shift::at(&zone, stamp) });
    let fits = |Moment { shift, .. }: &Moment| {
        (wanted_name.is_none() || wanted_name == shift.name)
            && (wanted_summer.is_none() || wanted_summer == shift.is_summer)
    };
    let moment = moments.into_iter().find(fits).ok_or_else(|| {
        Exception::domain("local_time", date)
            .because("its zone or DST is not the local one, so it needs an offset")
    })?;
    for (field, value) in [offset, name, summer].into_iter().zip(shift_fields(&mut m.store, &moment.shift)) {
        if m.store.deref(field).is_var() {
            m.store.unify(field, value);
        }
    }
    Ok(moment)
}

fn local_moment(m: &mut Prolog, (stamp, fraction): (i128, f64)) -> Result<Moment> {
    Ok(Moment { stamp, fraction, shift: Shift::at(&local_zone(m)?, stamp) })
}

fn date_time_stamp(m: &mut Prolog, [date, stamp]: [Cell; 2]) -> Result<bool> {
    let moment = moment_of_date(m, date)?;
    let seconds = m.store.float(moment.stamp as f64 + moment.fraction);
    Ok(m.store.unify(stamp, seconds))
}

fn stamp_date_time(m: &mut Prolog, [stamp, date, zone]: [Cell; 3]) -> Result<bool> {
    let (stamp, fraction) = seconds(m, stamp)?;
    let moment = match (zone.as_int(), zone.as_atom().map(|name| m.store.text(name))) {
        (Some(west), _) => Moment { stamp, fraction, shift: Shift::fixed(west) },
        (_, Some("UTC")) => Moment { stamp, fraction, shift: Shift::utc() },
        (_, Some("local")) => local_moment(m, (stamp, fraction))?,
        _ if zone.is_var() => return Err(Exception::instantiation()),
        _ => return Err(Exception::domain("timezone", zone)),
    };
    let (time, more_years) = moment.civil();
    let mut fields = vec![m.store.big(&(i128::from(time.year()) + more_years).into())];
    fields
        .extend([time.month(), time.day(), time.hour(), time.minute()].map(|field| Cell::int(field.into())));
    fields.push(m.store.float(f64::from(time.second()) + fraction));
    fields.extend(shift_fields(&mut m.store, &moment.shift));
    let found = m.store.named("date", &fields);
    Ok(m.store.unify(date, found))
}

fn format_time(m: &mut Prolog, [format, time, string]: [Cell; 3]) -> Result<bool> {
    let mut moment = match Number::of(&m.store, time) {
        Some(_) => local_moment(m, seconds(m, time)?)?,
        None => moment_of_date(m, time)?,
    };
    if moment.shift.west == 0 {
        moment.shift.name.get_or_insert_with(|| "UTC".into());
    }
    let (format, mut out) = (args::text(m, format)?, String::new());
    let widest_directive = moment.shift.name.as_ref().map_or(0, String::len).max(u8::MAX.into());
    m.store.admit_text(format.len(), format.matches('%').count().saturating_mul(widest_directive))?;
    text::write(&mut out, &format, &moment)
        .map_err(|directive| Exception::existence("format", m.store.atom(directive)))?;
    unify_text(m, string, &out, Store::string)
}

fn parse_time(m: &mut Prolog, [text, format, stamp]: [Cell; 3]) -> Result<bool> {
    let text = args::text(m, text)?;
    let iso = text::read_iso_8601(&text).map(|seconds| ("iso_8601", seconds));
    let Some((name, seconds)) = iso.or_else(|| Some(("rfc_1123", text::read_rfc_1123(&text)?))) else {
        return Ok(false);
    };
    let (name, seconds) = (m.store.atom(name), m.store.float(seconds));
    Ok(m.store.unify(format, name) && m.store.unify(stamp, seconds))
}
