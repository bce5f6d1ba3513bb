% Dates and times, on top of date_time_stamp/2 and stamp_date_time/3.
:- module(date, [date_time_value/3, day_of_the_week/2, day_of_the_year/2, parse_time/2, parse_time/3]).

%! date_time_value(?Key, +Date, ?Value): Value is a field of a date/9, such as year, hour, date or time.
date_time_value(year, date(Year, _, _, _, _, _, _, _, _), Year).
date_time_value(month, date(_, Month, _, _, _, _, _, _, _), Month).
date_time_value(day, date(_, _, Day, _, _, _, _, _, _), Day).
date_time_value(hour, date(_, _, _, Hour, _, _, _, _, _), Hour).
date_time_value(minute, date(_, _, _, _, Minute, _, _, _, _), Minute).
date_time_value(second, date(_, _, _, _, _, Second, _, _, _), Second).
date_time_value(utc_offset, date(_, _, _, _, _, _, Offset, _, _), Offset).
date_time_value(time_zone, date(_, _, _, _, _, _, _, Zone, _), Zone) :- Zone \== (-).
date_time_value(daylight_saving, date(_, _, _, _, _, _, _, _, Summer), Summer) :- Summer \== (-).
date_time_value(date, date(Year, Month, Day, _, _, _, _, _, _), date(Year, Month, Day)).
date_time_value(time, date(_, _, _, Hour, Minute, Second, _, _, _), time(Hour, Minute, Second)).

%! day_of_the_week(+Date, -Weekday): Weekday is that of date(Y,M,D), from 1 for Monday to 7.
day_of_the_week(Date, Weekday) :- day_number("%u", Date, Weekday).

%! day_of_the_year(+Date, -Number): Number is that of date(Y,M,D) within its year, from 1.
day_of_the_year(Date, Number) :- day_number("%j", Date, Number).

day_number(Format, date(Year, Month, Day), Number) :-
    maplist(must_be(integer), [Year, Month, Day]),
    '$format_time'(Format, date(Year, Month, Day, 0, 0, 0, 0, -, -), Digits),
    number_string(Found, Digits),
    Number = Found.

%! parse_time(+Text, -Stamp): Stamp is the time that Text gives, as ISO 8601 or RFC 1123 has it. Without an offset it is in UTC.
parse_time(Text, Stamp) :- parse_time(Text, _, Stamp).

%! parse_time(+Text, ?Format, -Stamp): As parse_time/2, where Format is iso_8601 or rfc_1123.
parse_time(Text, Format, Stamp) :- '$parse_time'(Text, Format, Stamp).
