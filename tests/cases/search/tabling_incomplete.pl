% Nothing may rely on a table that is still being filled, and an exception leaves none half filled.
:- table liar/0, win/1, cut/1, choose/1, soft/1, bag/1, count/1, caught/1, thrower/1, even/1, risky/1, inner/1, safe/1.
:- table lone/1, lonely/1, nth/1, guarded/1, mixed/0, other/0, delayed/1, wrapped/1, best(min), blocked/0.
:- dynamic is_broken/0.

liar :- \+ liar.
win(X) :- move(X, Y), \+ win(Y).
move(a, b). move(b, a). move(c, d). move(d, e).
cut(1).
cut(N) :- cut(M), !, N is M + 1.
choose(X) :- ( choose(_) -> X = then ; X = else ).
soft(X) :- ( soft(_) *-> X = then ; X = else ).
bag(N) :- findall(X, bag(X), All), length(All, N).
count(N) :- aggregate_all(count, count(_), N).
caught(1).
caught(X) :- catch(thrower(X), oops, fail).
thrower(X) :- caught(X), throw(oops).

:- table recovers/1.
recovers(1).
recovers(Y) :- catch(( recovers(X), X == 1, throw(x) ), x, Y = recovered).

nth(1).
nth(N) :- call_nth(nth(_), N).
guarded(1).
guarded(X) :- call_cleanup(guarded(X), true).
mixed :- \+ other.
other :- tnot(mixed).
delayed(C) :- call_delays(tnot(delayed(_)), C).
best(1) :- tnot(blocked).
blocked :- best(_).

% These go on as though a table had no answer, and it never gets one.
lone(X) :- member(X, [1, 2]), \+ lonely(X).
lonely(X) :- lone(X), X > 2.
wrapped(0).
wrapped(N) :- catch(wrapped(M), _, fail), M < 2, N is M + 1.

even(0).
even(N) :- N > 0, M is N - 1, \+ even(M).

risky(0).
risky(N) :- inner(M), M < 4, N is M + 1.
inner(N) :- risky(N), ( N == 2, is_broken -> throw(broken) ; true ).
safe(X) :- safe(X).
safe(X) :- catch(risky(X), broken, X = recovered).

try(Goal) :-
    catch(( findall(Goal, Goal, All), msort(All, Result) ), Ball, ( Ball = error(Result, _) -> true ; Result = Ball )),
    print(Result), nl.

main :-
    maplist(try, [liar, liar, win(a), win(b), win(c), win(d), cut(_), choose(_), soft(_), bag(_), count(_), caught(_)]),
    try(recovers(_)),
    maplist(try, [nth(_), guarded(_), mixed, other, delayed(_), best(_), lone(_), wrapped(_)]),
    maplist(try, [even(10), even(7)]),
    assertz(is_broken), maplist(try, [risky(_), inner(_), safe(_)]),
    retract(is_broken), maplist(try, [inner(_), risky(_)]).
