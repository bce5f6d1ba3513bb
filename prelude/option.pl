% Lists of options, each written Name(Value) or Name = Value.
:- module(option, [option/2, option/3]).

%! option(?Option, +Options): Option is the first of Options with its name.
option(Option, Options) :- first_named(Option, Options, Found), Option = Found.

%! option(?Option, +Options, +Default): As option/2, but the value is Default if no option has the name.
option(Option, Options, Default) :-
    ( first_named(Option, Options, Found) -> Option = Found ; arg(1, Option, Default) ).

first_named(Option, Options, Found) :-
    functor(Option, Name, Arity),
    functor(Found, Name, Arity),
    (   memberchk(Found, Options)
    ->  true
    ;   Arity =:= 1, arg(1, Found, Value), memberchk(Name = Value, Options)
    ).
