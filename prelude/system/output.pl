% Output as text.
:- module(output, [with_output_to/2, '$prepare_for'/3, format_time/3, format_time/4, '$new_line'/3]).
:- meta_predicate with_output_to(+, 0), '$prepare_for'(?, ?, 0).

%! with_output_to(+Sink, :Goal): Runs Goal once, and gives what it writes to atom(A), string(S), codes(Cs) or chars(Cs).
with_output_to(Sink, Goal) :- '$prepare_for'(Sink, Sink, Goal).

% '$prepare_for'(+Destination, +Sink, :Goal): As with_output_to/2, and quoted text fits the encoding of Destination.
'$prepare_for'(Destination, Sink, Goal) :-
    setup_call_cleanup('$begin_capture'(Sink, Destination, Before, Capture),
                       captured(Goal, Capture, Sink),
                       '$end_capture'(Before, Capture)).

captured(Goal, Capture, Sink) :- ( Goal -> '$captured'(Capture, Sink) ).

%! format_time(+Sink, +Format, +Time): Writes a date, or a stamp in local time, with the directives of strftime, such as %F and %T.
format_time(Sink, Format, Time) :- '$format_time'(Format, Time, Text), format(Sink, "~s", [Text]).

%! format_time(+Sink, +Format, +Time, +Locale): As format_time/3. The only locale is posix.
format_time(Sink, Format, Time, Locale) :-
    ( Locale == posix -> format_time(Sink, Format, Time) ; domain_error(locale, Locale) ).

% '$new_line'(+Stream, +Column, +Tab): Goes to a column of the next line, by tabs of that width unless it is 0.
'$new_line'(Stream, Column, Tab) :-
    ( Tab =:= 0 -> Tabs = 0 ; Tabs is Column // Tab ),
    Spaces is Column - Tabs * Tab,
    format(Stream, '~n~*c~*c', [Tabs, 0'\t, Spaces, 0'\s]).
