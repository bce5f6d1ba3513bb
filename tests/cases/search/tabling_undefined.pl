% What is neither true nor false, through each construct.
:- table win/1, loop/0, unfounded/0, barber/2, fewest(min), late/1, guarded/1, zero/1.

win(X) :- move(X, Y), tnot(win(Y)).
move(a, b). move(b, a). move(b, c). move(c, d).
loop :- unfounded.
unfounded :- loop, tnot(unfounded).
barber(barber, X) :- member(X, [barber, mayor]), tnot(barber(X, X)).
fewest(N) :- member(N-X, [3-c, 2-a]), win(X).
late(1) :- tnot(late(2)).
late(2) :- tnot(late(3)).
late(3) :- tnot(late(1)), fail.
% A negation waits for the answers that its table can still get.
guarded(N) :- member(X, [0, 2]), tnot(zero(X)), N is 4 // X.
zero(X) :- ( guarded(_) ; true ), X =:= 0.

show(Goal) :-
    findall(Goal-Condition, call_delays(Goal, Condition), All),
    \+ \+ ( numbervars(Goal-All, 0, _), ( All == [] -> print(Goal-false) ; print(All) ) ), nl.

main :-
    maplist(show, [win(_), tnot(win(a)), tnot(win(c)), tnot(win(d)), tnot(win(_)), ( win(a), undefined )]),
    maplist(show, [loop, unfounded, barber(barber, _), late(_), guarded(_), fewest(_)]),
    maplist(show, [\+ win(a), \+ \+ win(a), \+ ( member(X, [a, c]), win(X) ), \+ ( win(a), fail ), ( \+ win(a), fail ; true )]),
    maplist(show, [findall(X, win(X), _), findall(X, ( win(X), X == c ), _), setof(X, win(X), _), findall(C, call_delays(win(a), C), _)]),
    show(findnsols(1, X, ( member(X, [a, c]), win(X) ), _)),
    maplist(show, [aggregate_all(count, win(_), _), aggregate_all(max(1), win(a), _), aggregate_all(count, win(c), _)]),
    maplist(show, [forall(win(_), true), forall(member(X, [a, c]), ( win(X), write(X) )), forall(member(X, [a, d]), win(X)),
                   forall(win(a), fail), forall(win(c), true)]),
    maplist(show, [catch(( \+ ( undefined ; throw(out) ) ), out, true), ( once(( undefined, fail ; true )), \+ fail )]),
    \+ \+ ( undefined, findall(X, member(X, [1]), _), call_delays(( \+ fail, forall(true, true) ), Inner), writeln(Inner), fail ; true ).
