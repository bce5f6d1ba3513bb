% Runs each goal of a file, and prints its first answers. It hides variables whose names start with `_`,
% and the context of an error.

try_goals(File) :-
    open(File, read, In),
    repeat,
    read_term(In, Goal, [variable_names(Names)]),
    (   Goal == end_of_file
    ->  !
    ;   catch(show_answers(Goal, Names), Ball, show_ball(Ball)),
        format("~n==end==~n"),
        fail
    ).

show_answers(Goal, Names) :-
    exclude(is_hidden, Names, Shown),
    forall(limit(20, call_cleanup(Goal, IsLast = true)),
           ( show_term(Shown),
             ( IsLast == true -> true ; write(' ==more==') ) )).

is_hidden(Name = _) :- sub_atom(Name, 0, 1, _, '_').

show_ball(error(Formal, _)) :- !, show_term(error(Formal)).
show_ball(Ball) :- show_term(thrown(Ball)).

show_term(Term) :-
    nl,
    \+ \+ ( numbervars(Term, 0, _), writeq(Term) ).
