% Terms that stay different.
:- module(dif, [dif/2]).

%! dif(@A, @B): A and B are different, and stay so whatever is bound later.
dif(A, B) :-
    (   unifiable(A, B, Bindings)
    ->  Bindings \== [], watched(Bindings, Watched), '$deciding'(Watched, Variables), '$wait'(Variables, dif(A, B))
    ;   true
    ).

% The terms stay different while any one binding is not made. To watch all of very many would take quadratic time.
watched(Bindings, Watched) :-
    length(Bindings, Count),
    ( Count > 64 -> Middle is Count // 2, nth0(Middle, Bindings, One), Watched = [One] ; Watched = Bindings ).
