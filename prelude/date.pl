% Dates and times in the Gregorian calendar. The local time zone is UTC, and an offset counts seconds west of it.
:- module(date, [date_time_stamp/2, stamp_date_time/3, date_time_value/3, day_of_the_week/2, day_of_the_year/2,
                 parse_time/2, parse_time/3, format_time/3, format_time/4]).

%! date_time_stamp(+Date, -Stamp): Stamp is the time of date(Y,M,D,H,Mn,S,Offset,Zone,DST) or date(Y,M,D), whose fields may overflow.
date_time_stamp(Date, Stamp) :-
    (   var(Date)
    ->  must_be(nonvar, Date)
    ;   Date = date(Year, Month, Day)
    ->  date_time_stamp(date(Year, Month, Day, 0, 0, 0, 0, -, -), Stamp)
    ;   Date = date(Year, Month, Day, Hour, Minute, Second, Offset, Zone, Summer)
    ->  maplist(must_be(integer), [Year, Month, Day]),
        ( var(Offset) -> Offset = 0, ignore(Zone = 'UTC'), ignore(Summer = false) ; true ),
        maplist(field, [integer, integer, number, integer], [Hour, Minute, Second, Offset], [H, M, S, West]),
        day_number(Year, Month, Day, Days),
        Stamp is float(((Days*24 + H)*60 + M)*60 + West + S)
    ;   type_error(time, Date)
    ).

field(Type, Given, Value) :- ( ( var(Given) ; Given == (-) ) -> Value = 0 ; must_be(Type, Given), Value = Given ).

% Days since 1970 began. Counting years from March puts each leap day at the end of one.
day_number(Year, Month, Day, Days) :-
    Y is Year + (Month - 3) div 12,
    M is (Month - 3) mod 12,
    Days is 365*Y + Y div 4 - Y div 100 + Y div 400 + (153*M + 2) // 5 + Day - 719469.

% The guess is at most one month late.
calendar_day(Days, Year, Month, Day) :-
    Guess is Days * 4800 div 146097 + 1,
    between(0, 2, Back),
    day_number(1970, Guess - Back + 1, 1, First),
    First =< Days,
    !,
    Year is 1970 + (Guess - Back) div 12,
    Month is (Guess - Back) mod 12 + 1,
    Day is Days - First + 1.

%! stamp_date_time(+Stamp, -Date, +Zone): Date is the date/9 of Stamp in a Zone: 'UTC', local or an offset.
stamp_date_time(Stamp, Date, Zone) :-
    ( number(Stamp) -> true ; must_be(nonvar, Stamp), type_error(float, Stamp) ),
    must_be(nonvar, Zone),
    ( zone(Zone, Offset, Name, Summer) -> true ; domain_error(timezone, Zone) ),
    Whole is floor(Stamp) - Offset,
    Days is Whole div 86400,
    calendar_day(Days, Year, Month, Day),
    Hour is Whole mod 86400 // 3600,
    Minute is Whole mod 3600 // 60,
    Second is float(Whole mod 60 + (Stamp - floor(Stamp))),
    Date = date(Year, Month, Day, Hour, Minute, Second, Offset, Name, Summer).

zone('UTC', 0, 'UTC', -).
zone(local, 0, 'UTC', false).
zone(Offset, Offset, -, -) :- integer(Offset).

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
day_of_the_week(date(Year, Month, Day), Weekday) :-
    day_number(Year, Month, Day, Days),
    Weekday is (Days + 3) mod 7 + 1.

%! day_of_the_year(+Date, -Number): Number is that of date(Y,M,D) within its year, from 1.
day_of_the_year(date(Year, Month, Day), Number) :-
    day_number(Year, Month, Day, Days),
    day_number(Year, 1, 0, Before),
    Number is Days - Before.

month_name(Month, Name) :-
    nth1(Month, ['January', 'February', 'March', 'April', 'May', 'June', 'July', 'August', 'September', 'October',
                 'November', 'December'], Name).

weekday_name(Weekday, Name) :-
    nth1(Weekday, ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'], Name).

%! parse_time(+Text, -Stamp): Stamp is the time that Text gives, as ISO 8601 or RFC 1123 has it.
parse_time(Text, Stamp) :- parse_time(Text, _, Stamp).

%! parse_time(+Text, ?Format, -Stamp): As parse_time/2, where Format is iso_8601 or rfc_1123.
parse_time(Text, Format, Stamp) :-
    string_chars(Text, Chars),
    once(written(Format, Chars, date(Year, Month, Day), time(Hour, Minute, Second), Offset)),
    date_time_stamp(date(Year, Month, Day, Hour, Minute, Second, Offset, -, -), Stamp).

written(iso_8601, Chars, Date, Time, Offset) :-
    digits(4, Year, Chars, AfterYear),
    skip(-, AfterYear, InYear),
    day_in(Year, Date, InYear, AfterDate),
    (   AfterDate == []
    ->  Time = time(0, 0, 0), Offset = 0
    ;   AfterDate = [Between|Clock], memberchk(Between, ['T', ' ']), clock(Time, Offset, Clock)
    ).
written(rfc_1123, Chars, date(Year, Month, Day), Time, Offset) :-
    split_string(Chars, " ", " ", [_, DayText, Short, YearText, Clock, Zone]),
    number_string(Day, DayText), integer(Day),
    number_string(Year, YearText), integer(Year),
    month_name(Month, Name), sub_atom(Name, 0, 3, _, Short),
    string_concat(Clock, Zone, Text), string_chars(Text, ClockChars),
    clock(Time, Offset, ClockChars).

day_in(Year, date(Year, Month, Day), Chars, Rest) :-
    digits(2, Month, Chars, AfterMonth), between(1, 12, Month),
    skip(-, AfterMonth, InMonth),
    ( InMonth == [] -> Day = 1, Rest = [] ; digits(2, Day, InMonth, Rest), between(1, 31, Day) ).
day_in(Year, date(Year, 1, Day), Chars, Rest) :- digits(3, Day, Chars, Rest), between(1, 366, Day).
day_in(Year, date(Year, 1, Day), ['W'|Chars], Rest) :-
    digits(2, Week, Chars, AfterWeek), skip(-, AfterWeek, InWeek), digits(1, Weekday, InWeek, Rest),
    % The first week is the one with January 4 in it.
    day_of_the_week(date(Year, 1, 4), Fourth),
    Day is 7*(Week - 1) + Weekday + 4 - Fourth.

clock(time(Hour, Minute, Second), Offset, Chars) :-
    digits(2, Hour, Chars, AfterHour), Hour =< 24,
    sixtieths(Minute, AfterHour, AfterMinute),
    sixtieths(Whole, AfterMinute, AfterSecond),
    (   AfterSecond = [Point|Decimals], memberchk(Point, ['.', ','])
    ->  between(1, 20, Count), digits(Count, Fraction, Decimals, Zone), Second is Whole + Fraction / 10.0**Count
    ;   Second = Whole, Zone = AfterSecond
    ),
    offset(Zone, Offset).

sixtieths(Value, Chars, Rest) :-
    ( skip(:, Chars, Digits), digits(2, Value, Digits, Rest) -> Value =< 60 ; Value = 0, Rest = Chars ).

offset(Chars, 0) :- atom_chars(Zone, Chars), memberchk(Zone, ['', 'Z', 'GMT', 'UTC']).
offset([Sign|Chars], Offset) :-
    memberchk(Sign-West, [(+)-(-60), (-)-60]),
    digits(2, Hours, Chars, Rest), sixtieths(Minutes, Rest, []),
    Offset is West * (60*Hours + Minutes).

skip(Char, Chars, Rest) :- ( Chars = [Char|Rest] -> true ; Rest = Chars ).

digits(Count, Value, Chars, Rest) :-
    length(Digits, Count), append(Digits, Rest, Chars),
    forall(member(Digit, Digits), char_type(Digit, digit)),
    number_chars(Value, Digits).

%! format_time(+Sink, +Format, +Time): Writes a stamp or a date with the directives of strftime, such as %F and %T.
format_time(Sink, Format, Time) :-
    (   number(Time)
    ->  Stamp = Time, Zone = 0
    ;   date_time_stamp(Time, Stamp), ( arg(7, Time, Zone), integer(Zone) -> true ; Zone = 0 )
    ),
    stamp_date_time(Stamp, Date, Zone),
    string_chars(Format, Chars),
    with_output_to(string(Text), show(Chars, Date)),
    format(Sink, "~s", [Text]).

%! format_time(+Sink, +Format, +Time, +Locale): As format_time/3. The only locale is posix.
format_time(Sink, Format, Time, Locale) :-
    ( Locale == posix -> format_time(Sink, Format, Time) ; domain_error(locale, Locale) ).

show([], _).
show([Char|Chars], Date) :-
    (   Char \== '%'
    ->  put_char(Char), Rest = Chars
    ;   directive(Chars, Rest, Date)
    ->  true
    ;   ( Chars = [Letter|_] -> atom_concat('%', Letter, Unknown) ; Unknown = '%' ),
        existence_error(format, Unknown)
    ),
    show(Rest, Date).

directive([Letter|Rest], Rest, Date) :- shorthand(Letter, Format), string_chars(Format, Chars), show(Chars, Date).
directive([Letter|Rest], Rest, Date) :- word(Letter, Date, Word), write(Word).
directive([Letter|Rest], Rest, Date) :- figure(Letter, Date, Value, Width, Fill), padded(Value, Width, Fill).
directive([-, Letter|Rest], Rest, Date) :- figure(Letter, Date, Value, _, _), padded(Value, 0, 0'0).
directive([z|Rest], Rest, Date) :- show_offset(Date, '').
directive([:, z|Rest], Rest, Date) :- show_offset(Date, :).
directive([f|Rest], Rest, Date) :- show_fraction(Date, 6).
directive([Digit, f|Rest], Rest, Date) :- char_type(Digit, digit(Count)), show_fraction(Date, Count).

shorthand(c, "%a %b %e %T %Y").
shorthand(+, "%c").
shorthand('D', "%m/%d/%y").
shorthand('F', "%Y-%m-%d").
shorthand(h, "%b").
shorthand(r, "%I:%M:%S %p").
shorthand('R', "%H:%M").
shorthand('T', "%H:%M:%S").
shorthand(x, "%D").
shorthand('X', "%T").

word('A', Date, Name) :- figure(u, Date, Weekday, _, _), weekday_name(Weekday, Name).
word(a, Date, Short) :- word('A', Date, Name), sub_atom(Name, 0, 3, _, Short).
word('B', Date, Name) :- arg(2, Date, Month), month_name(Month, Name).
word(b, Date, Short) :- word('B', Date, Name), sub_atom(Name, 0, 3, _, Short).
word(p, Date, Half) :- word('P', Date, Small), upcase_atom(Small, Half).
word('P', Date, Half) :- arg(4, Date, Hour), ( Hour < 12 -> Half = am ; Half = pm ).
word('Z', _, 'UTC').
word(n, _, '\n').
word(t, _, '\t').
word('%', _, '%').

figure(Letter, Date, Value, Width, Fill) :-
    (   memberchk(Letter-Zeroed, [e-d, k-'H', l-'I'])
    ->  Fill = 0'\s
    ;   Zeroed = Letter, Fill = 0'0
    ),
    quantity(Zeroed, Date, Expression, Width),
    Value is Expression.

quantity('Y', Date, Year, 0) :- arg(1, Date, Year).
quantity('C', Date, Year div 100, 2) :- arg(1, Date, Year).
quantity(y, Date, Year mod 100, 2) :- arg(1, Date, Year).
quantity(m, Date, Month, 2) :- arg(2, Date, Month).
quantity(d, Date, Day, 2) :- arg(3, Date, Day).
quantity('H', Date, Hour, 2) :- arg(4, Date, Hour).
quantity('I', Date, (Hour + 11) mod 12 + 1, 2) :- arg(4, Date, Hour).
quantity('M', Date, Minute, 2) :- arg(5, Date, Minute).
quantity('S', Date, floor(Second), 2) :- arg(6, Date, Second).
quantity(s, Date, floor(Stamp), 0) :- date_time_stamp(Date, Stamp).
quantity(j, Date, Number, 3) :- date_time_value(date, Date, Day), day_of_the_year(Day, Number).
quantity(u, Date, Weekday, 1) :- date_time_value(date, Date, Day), day_of_the_week(Day, Weekday).
quantity(w, Date, Weekday mod 7, 1) :- quantity(u, Date, Weekday, _).
quantity('U', Date, (Day + 6 - Weekday) // 7, 2) :- quantity(j, Date, Day, _), quantity(w, Date, Weekday, _).
quantity('W', Date, (Day + 7 - Weekday) // 7, 2) :- quantity(j, Date, Day, _), quantity(u, Date, Weekday, _).
quantity('V', Date, (Day + 6) // 7, 2) :- thursday(Date, Thursday), day_of_the_year(Thursday, Day).
quantity('G', Date, Year, 0) :- thursday(Date, date(Year, _, _)).
quantity(g, Date, Year mod 100, 2) :- quantity('G', Date, Year, _).

% A week belongs to the year of its Thursday.
thursday(Date, date(Year, Month, Day)) :-
    date_time_value(date, Date, date(Y, M, D)),
    quantity(u, Date, Weekday, _),
    day_number(Y, M, D + 4 - Weekday, Days),
    calendar_day(Days, Year, Month, Day).

padded(Value, Width, Fill) :- format("~|~*t~d~*+", [Fill, Value, Width]).

show_offset(Date, Between) :-
    arg(7, Date, West),
    ( West > 0 -> write(-) ; write(+) ),
    padded(abs(West) // 3600, 2, 0'0), write(Between), padded(abs(West) // 60 mod 60, 2, 0'0).

show_fraction(Date, Count) :-
    arg(6, Date, Second),
    padded(min(round(float_fractional_part(Second) * 10^Count), 10^Count - 1), Count, 0'0).
