% Terms that stay different.
:- module(dif, [dif/2]).

%! dif(@A, @B): A and B are different, and stay so whatever is bound later.
dif(A, B) :-
    ( unifiable(A, B, Bindings) -> Bindings \== [], '$deciding'(Bindings, Variables), '$wait'(Variables, dif(A, B)) ; true ).
