% Making new atoms.
:- module(gensym, [gensym/2, reset_gensym/0, reset_gensym/1]).
:- dynamic last_number/2.

%! gensym(+Base, -Atom): Atom is Base followed by 1 at the first call, by 2 at the second, and so on.
gensym(Base, Atom) :-
    atomic_list_concat([Base], Key),
    ( retract(last_number(Key, Last)) -> Number is Last + 1 ; Number = 1 ),
    assertz(last_number(Key, Number)),
    atomic_list_concat([Key, Number], Atom).

%! reset_gensym: Makes gensym/2 count from 1 again for every base.
reset_gensym :- retractall(last_number(_, _)).

%! reset_gensym(+Base): Makes gensym/2 count from 1 again for Base.
reset_gensym(Base) :- atomic_list_concat([Base], Key), retractall(last_number(Key, _)).
