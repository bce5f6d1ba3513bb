% Names from Quintus Prolog.
:- module(quintus, [
    otherwise/0, abs/2, sign/2, floor/2, ceiling/2, round/2, sqrt/2, log/2, log10/2, pow/3, sin/2, cos/2, tan/2, asin/2,
    acos/2, atan/2, atan2/3, genarg/3, simple/1, atom_char/2, midstring/3, midstring/4, midstring/5, midstring/6,
    skip_line/0, skip_line/1, stream_position/3, date/1, prolog_flag/2, no_style_check/1, compile/1, on_exception/3,
    raise_exception/1, unix/1
]).
:- meta_predicate compile(:), on_exception(?, 0, 0).

%! otherwise: Succeeds, as the last condition of an if-then-else.
otherwise.

%! abs(+X, -Value): Value is abs(X).
abs(X, Value) :- Value is abs(X).

%! sign(+X, -Value): Value is sign(X).
sign(X, Value) :- Value is sign(X).

%! floor(+X, -Value): Value is floor(X).
floor(X, Value) :- Value is floor(X).

%! ceiling(+X, -Value): Value is ceiling(X).
ceiling(X, Value) :- Value is ceiling(X).

%! round(+X, -Value): Value is round(X).
round(X, Value) :- Value is round(X).

%! sqrt(+X, -Value): Value is sqrt(X).
sqrt(X, Value) :- Value is sqrt(X).

%! log(+X, -Value): Value is log(X).
log(X, Value) :- Value is log(X).

%! log10(+X, -Value): Value is log10(X).
log10(X, Value) :- Value is log10(X).

%! sin(+X, -Value): Value is sin(X).
sin(X, Value) :- Value is sin(X).

%! cos(+X, -Value): Value is cos(X).
cos(X, Value) :- Value is cos(X).

%! tan(+X, -Value): Value is tan(X).
tan(X, Value) :- Value is tan(X).

%! asin(+X, -Value): Value is asin(X).
asin(X, Value) :- Value is asin(X).

%! acos(+X, -Value): Value is acos(X).
acos(X, Value) :- Value is acos(X).

%! atan(+X, -Value): Value is atan(X).
atan(X, Value) :- Value is atan(X).

%! atan2(+Y, +X, -Value): Value is atan2(Y, X).
atan2(Y, X, Value) :- Value is atan2(Y, X).

%! pow(+X, +Y, -Value): Value is X to the power of Y.
pow(X, Y, Value) :- Value is X ** Y.

%! genarg(?N, +Term, ?Argument): The same as arg/3.
genarg(N, Term, Argument) :- arg(N, Term, Argument).

%! simple(@Term): Term is atomic or a variable.
simple(Term) :- \+ compound(Term).

%! atom_char(?Char, ?Code): The same as char_code/2.
atom_char(Char, Code) :- char_code(Char, Code).

%! midstring(?Whole, ?Middle, ?Others): Others is the atom Whole without the part Middle.
midstring(Whole, Middle, Others) :- midstring(Whole, Middle, Others, _, _, _).

%! midstring(?Whole, ?Middle, ?Others, ?Before): The same, with so many characters Before the part.
midstring(Whole, Middle, Others, Before) :- midstring(Whole, Middle, Others, Before, _, _).

%! midstring(?Whole, ?Middle, ?Others, ?Before, ?Length): The same, with the Length of the part.
midstring(Whole, Middle, Others, Before, Length) :- midstring(Whole, Middle, Others, Before, Length, _).

%! midstring(?Whole, ?Middle, ?Others, ?Before, ?Length, ?After): The same, with so many characters After the part.
midstring(Whole, Middle, Others, Before, Length, After) :-
    (   var(Whole)
    ->  sub_atom(Others, 0, Before, After, Start), atom_concat(Start, End, Others),
        atom_length(Middle, Length), atomic_list_concat([Start, Middle, End], Whole)
    ;   sub_atom(Whole, Before, Length, After, Middle),
        sub_atom(Whole, 0, Before, _, Start), sub_atom(Whole, _, After, 0, End), atom_concat(Start, End, Others)
    ).

%! skip_line: Reads past the end of the line.
skip_line :- skip(0'\n).

%! skip_line(+Stream): Reads past the end of the line in Stream.
skip_line(Stream) :- skip(Stream, 0'\n).

%! stream_position(+Stream, -Old, +New): Stream is at Old, and moves to New.
stream_position(Stream, Old, New) :- stream_property(Stream, position(Old)), ( New == Old -> true ; set_stream_position(Stream, New) ).

%! date(-Date): Today is `date(Year, Month, Day)`.
date(Date) :- get_time(Now), stamp_date_time(Now, Time, local), date_time_value(date, Time, Date).

%! prolog_flag(?Flag, ?Value): The same as current_prolog_flag/2.
prolog_flag(Flag, Value) :- current_prolog_flag(Flag, Value).

%! no_style_check(+Check): Turns off the warnings `single_var`, `discontiguous` or `all`.
no_style_check(Check) :-
    must_be(oneof([all, single_var, (discontiguous), multiple]), Check),
    forall(( member(Name-Own, [single_var-singleton, (discontiguous)-(discontiguous)]), memberchk(Check, [all, Name]) ), style_check(-Own)).

%! compile(:Files): The same as consult/1.
compile(Files) :- consult(Files).

%! on_exception(?Ball, :Goal, :Recovery): The same as `catch(Goal, Ball, Recovery)`.
on_exception(Ball, Goal, Recovery) :- catch(Goal, Ball, Recovery).

%! raise_exception(+Ball): The same as throw/1.
raise_exception(Ball) :- throw(Ball).

%! unix(+Request): `argv(Arguments)` gives the command line with its numbers read, `args(Arguments)` gives it as atoms, and `cd(Directory)` goes there.
unix(Request) :-
    must_be(nonvar, Request),
    (   Request = args(Arguments) -> current_prolog_flag(argv, Arguments)
    ;   Request = argv(Values) -> current_prolog_flag(argv, Arguments), maplist(number_or_atom, Arguments, Values)
    ;   Request = cd(Directory) -> chdir(Directory)
    ;   domain_error(unix_request, Request)
    ).

number_or_atom(Atom, Value) :- ( atom_number(Atom, Number) -> Value = Number ; Value = Atom ).
