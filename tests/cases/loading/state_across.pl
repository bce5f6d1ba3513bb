% Modes and state across modules, in grammar rules and in `=>` rules.
:- use_module(counters).
:- use_module(counters, [incr/1 as bump]).
:- mode depth(inout(integer)), collect(inout, in).

depth(D) --> "(", !, { D := D + 1 }, depth(D).
depth(_) --> [].

total(Sum) --> [A, B], { X := A, X := X + B, incr(X), Sum = X }.

collect(Seen, item(X)) => Seen := [X|Seen].
collect(_, none) => true.

step(plain).

main :-
    X := 1, incr(X), bump(X), counters:step(X), print(X), nl,
    incr(5, Y), print(Y), nl,
    step(Z), print(Z), nl,
    A := array(0, 0), Old = A, fill(A, 7), print(Old-A), nl,
    N := 0, count(N, [a, b], _), phrase(count(N), [c]), print(N), nl,
    phrase(count(0, Length), [a, b]), print(Length), nl,
    D := 0, phrase(depth(D), `((`), print(D), nl,
    phrase(total(Sum), [1, 2]), print(Sum), nl,
    S := [], collect(S, item(a)), collect(S, none), print(S), nl,
    catch(collect(S, other), error(existence_error(Kind, _), _), ( print(Kind), nl )).

% needs files
