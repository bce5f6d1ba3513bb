% From variables to '$VAR'(N) terms, and back.
:- module(varnumbers, [numbervars/1, varnumbers/2, varnumbers/3, varnumbers_names/3, max_var_number/3]).

%! numbervars(?Term): As numbervars/3, from 0.
numbervars(Term) :- numbervars(Term, 0, _).

%! varnumbers(+Term, -Copy): Copy is Term with a new variable for each different '$VAR'(N).
varnumbers(Term, Copy) :- varnumbers(Term, 0, Copy).

%! varnumbers(+Term, +First, -Copy): As varnumbers/2, for each N from First on.
varnumbers(Term, First, Copy) :- empty_assoc(None), foldsubterms(numbered(First), Term, Copy, None, _).

numbered(First, '$VAR'(N), Variable, Before, After) :-
    integer(N), N >= First,
    named('$VAR'(N), Variable, Before, After).

%! varnumbers_names(+Term, -Copy, -Names): As varnumbers/2 for each '$VAR'(Name), and Names has each Name = Variable.
varnumbers_names(Term, Copy, Names) :-
    empty_assoc(None),
    foldsubterms(named, Term, Copy, None, Variables),
    assoc_to_list(Variables, Pairs),
    maplist(binding, Pairs, Names).

named('$VAR'(Name), Variable, Before, After) :-
    ( get_assoc(Name, Before, Variable) -> After = Before ; put_assoc(Name, Before, Variable, After) ).

binding(Name-Variable, Name = Variable).

%! max_var_number(+Term, +Least, -Max): Max is the largest of Least and each N of a '$VAR'(N) in Term.
max_var_number(Term, Least, Max) :- foldsubterms(larger, Term, Least, Max).

larger('$VAR'(N), SoFar, Max) :- integer(N), Max is max(SoFar, N).
