% Options: a dict, or a list with each written Name(Value) or Name = Value.
:- module(option, [option/2, option/3, select_option/3, select_option/4, merge_options/3, dict_options/2, '$option'/4,
                   '$option_list'/2]).

%! option(?Option, +Options): Option is the first of Options with its name.
option(Option, Options) :- first_named(Option, Options, Found), Option = Found.

%! option(?Option, +Options, +Default): As option/2, but the value is Default if no option has the name.
option(Option, Options, Default) :-
    ( first_named(Option, Options, Found) -> Option = Found ; arg(1, Option, Default) ).

% '$option'(?Option, +Type, +Options, +Default): As option/3, but a value that is not of Type is an error.
'$option'(Option, Type, Options, Default) :-
    ( is_dict(Options) -> true ; must_be(list, Options) ),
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
    (   is_dict(Options)
    ->  Arity =:= 1, get_dict(Name, Options, Value), arg(1, Found, Value)
    ;   memberchk(Found, Options)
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
    (   is_dict(Options)
    ->  functor(Found, Name, _), del_dict(Name, Options, _, Rest)
    ;   selectchk(Found, Options, Others)
    ->  Rest = Others
    ;   Found =.. [Name, Value], selectchk(Name = Value, Options, Rest)
    ).

%! merge_options(+New, +Old, -Merged): Merged is New and those of Old with other names, each as Name(Value).
merge_options(NewOptions, OldOptions, Merged) :-
    as_list(NewOptions, New),
    as_list(OldOptions, Old),
    append(New, Old, Written),
    maplist(as_term, Written, Options),
    (   ( New == [] ; Old == [] )
    ->  Merged = Options
    ;   map_list_to_pairs(name_of, Options, Named), sort(1, @<, Named, Firsts), pairs_values(Firsts, Merged)
    ).

as_term(Written, Option) :- ( Written = (Name = Value) -> Option =.. [Name, Value] ; Option = Written ).

name_of(Option, Name) :- functor(Option, Name, _).

%! dict_options(?Dict, ?Options): Options is the list with `Name(Value)` for each entry of Dict. Of several with one name, the first counts.
dict_options(Dict, Options) :-
    (   nonvar(Dict)
    ->  dict_pairs(Dict, _, Pairs), convlist(as_option, Pairs, Options)
    ;   must_be(list, Options), maplist(as_term, Options, Terms),
        map_list_to_pairs(name_of, Terms, Named), sort(1, @<, Named, Firsts), pairs_values(Firsts, Entries),
        dict_create(Dict, _, Entries)
    ).

as_option(Name-Value, Option) :- atom(Name), Option =.. [Name, Value].

as_list(Options, List) :- ( is_dict(Options) -> dict_options(Options, List) ; List = Options ).

% '$option_list'(+Options, -List): List has the options of a list or a dict.
'$option_list'(Options, List) :- as_list(Options, List), must_be(list, List).
