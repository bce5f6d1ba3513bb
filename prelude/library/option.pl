% Lists of options, each written Name(Value) or Name = Value.
:- module(option, [option/2, option/3, select_option/3, select_option/4, merge_options/3, '$option'/4]).

%! option(?Option, +Options): Option is the first of Options with its name.
option(Option, Options) :- first_named(Option, Options, Found), Option = Found.

%! option(?Option, +Options, +Default): As option/2, but the value is Default if no option has the name.
option(Option, Options, Default) :-
    ( first_named(Option, Options, Found) -> Option = Found ; arg(1, Option, Default) ).

% '$option'(?Option, +Type, +Options, +Default): As option/3, but a value that is not of Type is an error.
'$option'(Option, Type, Options, Default) :-
    must_be(list, Options),
    functor(Option, Name, 1),
    (   first_named(Option, Options, Found)
    ->  arg(1, Found, Value),
        ( Type = oneof(Values), nonvar(Value), \+ memberchk(Value, Values) -> domain_error(Name, Value) ; must_be(Type, Value) ),
        Option = Found
    ;   arg(1, Option, Default)
    ).

first_named(Option, Options, Found) :-
    functor(Option, Name, Arity),
    functor(Found, Name, Arity),
    (   memberchk(Found, Options)
    ->  true
    ;   Arity =:= 1, arg(1, Found, Value), memberchk(Name = Value, Options)
    ).

%! select_option(?Option, +Options, -Rest): As option/2, and Rest is the other options.
select_option(Option, Options, Rest) :- select_named(Option, Options, Found, Rest), Option = Found.

%! select_option(?Option, +Options, -Rest, +Default): As option/3, and Rest is the other options.
select_option(Option, Options, Rest, Default) :-
    (   select_named(Option, Options, Found, Others)
    ->  Option = Found, Rest = Others
    ;   arg(1, Option, Default), Rest = Options
    ).

select_named(Option, Options, Found, Rest) :-
    first_named(Option, Options, Found),
    (   selectchk(Found, Options, Others)
    ->  Rest = Others
    ;   Found =.. [Name, Value], selectchk(Name = Value, Options, Rest)
    ).

%! merge_options(+New, +Old, -Merged): Merged is New and those of Old with other names, each as Name(Value).
merge_options(New, Old, Merged) :-
    append(New, Old, Written),
    maplist(as_term, Written, Options),
    (   ( New == [] ; Old == [] )
    ->  Merged = Options
    ;   map_list_to_pairs(name_of, Options, Named), sort(1, @<, Named, Firsts), pairs_values(Firsts, Merged)
    ).

as_term(Written, Option) :- ( Written = (Name = Value) -> Option =.. [Name, Value] ; Option = Written ).

name_of(Option, Name) :- functor(Option, Name, _).
