% reset/3 and shift/1: frames as terms, which outlive their choice points, the collector and changes to the program.
:- dynamic saved/1, changing/1.

main :- forall(clause(case(Name), _), ( format("~w: ", [Name]), ( catch(case(Name), error(Error, _), print(Error)) -> true ; write(failed) ), nl )).

items(Goal, Items) :- reset(Goal, Item, Rest), ( Rest == 0 -> Items = [] ; Items = [Item|More], items(Rest, More) ).

down(0) :- !.
down(N) :- M is N - 1, down(M), shift(N).

cutting(X) :- member(X, [1, 2]), shift(first), member(Y, [a, b]), !, write(X-Y).
inlined(X) :- shift(here), helper(X).
helper(old).
filling(A) :- new_array(2, 0, B), array_set(B, 0, 1, C), shift(here), array_get(C, 1, N), M is N + 1, array_set(C, 1, M, A).
twice_filled :- new_array(1, 0, B), shift(here), array_get(B, 0, N), M is N + 1, array_set(B, 0, M, C), print(C).

case(no_shift) :- reset(true, _, Rest), print(Rest).
case(deep) :- items(down(300), Items), sum_list(Items, Sum), print(Sum).
case(backtracking) :- findall(X-Ball, reset(( member(X, [1, 2]), shift(X) ), Ball, _), All), print(All).
case(nested) :-
    reset(( reset(( shift(outer(1)), shift(inner(2)), write(never) ), inner(Y), _), write(Y) ), outer(X), Rest), write(X), call(Rest).
case(cut) :- once(reset(cutting(_), _, Rest)), forall(( member(_, [1, 2]), call(Rest) ), write(' ')).
case(condition) :- once(reset(( shift(a) -> write(then) ; write(else) ), _, Rest)), call(Rest).
case(soft_cut) :- once(reset(( shift(a) *-> write(then) ; write(else) ), _, Rest)), forall(( member(_, [1, 2]), call(Rest) ), true).
case(negation) :- once(reset(\+ shift(a), _, Rest)), \+ call(Rest), write(fails).
case(catch_has_ended) :- catch(( reset(catch(shift(a), _, write(inner)), _, Rest), call(Rest), throw(late) ), late, write(outer)).
case(catch_goes_on) :- reset(( catch(( shift(a), throw(x) ), x, write(caught)), write(' after') ), a, Rest), call(Rest).
case(catch_around_a_caller) :-
    reset(( catch(catch(shift_then_throw(y), x, write(inner)), y, write(outer)), shift(b), write(' later') ), _, Rest),
    reset(Rest, b, Last), call(Last).
case(catch_ends_when_resumed) :-
    reset(( catch(( shift(a), member(N, [1, 2]), ! ), _, write(inner)), write(N), throw(late) ), a, Rest),
    catch(Rest, late, write(' outer')).
case(catch_shifts_twice) :-
    reset(catch(( shift(a), shift(b), throw(x) ), x, write(caught)), a, Rest), reset(Rest, b, Last), call(Last), call(Last).
case(catch_keeps_state) :- reset(recovering, a, Rest), call(Rest).
case(cleanup) :- once(reset(call_cleanup(shift(a), write(cleaned)), _, Rest)), call(Rest), write(' once').
case(woken) :- freeze(X, shift(woken)), reset(( f(X, Y) = f(1, 2), Z is X + Y, write(Z) ), _, Rest), call(Rest), call(Rest).
case(stored) :-
    \+ \+ ( reset(( shift(a), atom_concat(kept, '_atom', Atom), write(Atom-only_in_this_code) ), _, Rest), assertz(saved(Rest)) ),
    garbage_collect_atoms, retract(saved(Again)), call(Again).
case(changed) :-
    assertz(( changing(X) :- shift(a), X = old )), reset(changing(Y), _, Rest), retractall(changing(_)), garbage_collect, call(Rest), write(Y).
case(outdated) :- reset(inlined(X), _, Rest), abolish(helper/1), assertz(helper(new)), garbage_collect, call(Rest), write(X).
case(arrays) :- reset(twice_filled, _, Rest), copy_term(Rest, Copy), call(Rest), call(Copy).
case(result) :- reset(filling(A), _, Rest), call(Rest), array_set(A, 0, 9, B), call(Rest), print(A-B).
case(no_reset) :- reset(shift(a), b, _).
case(through_findall) :- reset(findall(_, shift(a), _), _, _).
case(through_table) :- table(shifting/0), assertz(( shifting :- shift(a) )), reset(shifting, _, _).
case(forged) :- call_continuation(['$frame'(made_up, 1)]).
case(altered) :-
    reset(cutting(_), _, call_continuation([Frame|_])), Frame =.. Parts, append(Parts, [more], Longer), Other =.. Longer,
    catch(call_continuation([Other]), error(domain_error(What, _), _), print(What)).

shift_then_throw(Ball) :- shift(a), throw(Ball).

recovering :-
    new_array(2, 0, Row), Row[0] := 1,
    catch(( Row[0] := 2, shift(a), Row[1] := 3, throw(x) ), x, true),
    write(Row).
