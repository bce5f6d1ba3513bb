% A stored rule does the same at its first calls, when it has no code, as it does later.
:- dynamic rule/2, seen/1.

main :- forall(rule_case(Rules, Call), compare_calls(Rules, Call)), writeln(done).

compare_calls(Rules, Call) :-
    retractall(rule(_, _)),
    maplist(assertz, Rules),
    findall(Outcome, ( between(1, 100, _), outcome(Call, Outcome) ), [First|Later]),
    ( maplist(=@=(First), Later) -> numbervars(First, 0, _), print(First) ; print(Rules-differs) ), nl.

outcome(Call, Answers-Text) :-
    with_output_to(string(Text), catch(findall(X, call(Call, X), Answers), error(Error, _), Answers = Error)).

rule_case([(rule(A, B) :- A > 0, B is A + 1)], rule(1)).
rule_case([(rule(A, B) :- B is A + 1)], rule(a)).
rule_case([(rule(_, X) :- member(X, [1, 2]), !), rule(_, 3)], rule(a)).
rule_case([(rule(_, X) :- ( member(X, [1, 2]) -> true ; ! )), (rule(_, X) :- \+ ( !, fail ), X = 3)], rule(a)).
rule_case([(rule(G, X) :- member(X, [1, 2]), G), rule(_, 3)], rule(!)).
rule_case([(rule(_, X) :- member(X, [1, 2]), user:(true, !)), rule(_, 3)], rule(a)).
rule_case([(rule(f(Y), Y) :- write(body))], woken).
rule_case([(rule(_, L) :- findall(X, ( member(X, [1, 2]), ! ), L))], rule(a)).
rule_case([(rule(_, X) :- $, member(X, [1, 2]))], rule(a)).
rule_case([(rule(f(X), Y) => Y = X), (rule(_, Y) => Y = other)], rule(_)).
rule_case([(rule(_, X) :- T = n(0), nb_setarg(1, T, 1), X = T)], rule(a)).

woken(X) :- freeze(V, write(hook)), rule(V, X).
