:- dynamic fact/2, empty/0.
fact(1, "one").
fact(f(X, X, _), 'Two').

:- mode total(in, inout).
total(Last, Sum) :- for(I, 1, Last, Sum := Sum + I).

rule(X) :- \+ (a, b), ( X = 1 -> c ; d *-> e ; f ), forall(g(Y), (h(Y), !)), X = [1, 2|_].

main :-
    listing([fact, empty/0]),
    listing(total/2), listing(total/3),
    listing(rule),
    portray_clause([A, _, A]), portray_clause(user_output, (:- a, b)), portray_clause(+),
    catch(listing(absent), error(Error, _), portray_clause(Error)).
