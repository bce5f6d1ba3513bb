% Fills the memory in many ways. Each must end in an error, after which the engine works.
:- dynamic fact/1.
:- table counted/1.

main :- forall(way(Goal), try(Goal)), writeln(done).

try(Goal) :-
    catch(( Goal, print(ended(Goal)), nl ), error(resource_error(_), _), retractall(fact(_))),
    abolish_all_tables, garbage_collect,
    numlist(1, 50000, List), msort(List, List).

way(heap([])).
way(frames).
way(choices).
way(trail(_)).
way(findall(f(X, X, X, X), between(1, inf, X), _)).
way(( between(1, inf, X), assertz(fact(f(X, X, X, X))), fact(f(X, _, _, _)), fail )).
way(( between(1, inf, X), assertz(( fact(X) :- X > 0, atom(a) )), fact(X), fail )).
way(atoms(0, [])).
way(doubled(atom_concat, a)).
way(doubled(string_concat, "a")).
way(doubled(append, [a])).
way(doubled([A, _, f(A, B)]>>duplicate_term(A, B), g(_))).
way(doubled([A, _, B]>>( append(A, A, C), msort(C, B) ), [a])).
way(doubled([A, _, B]>>( append(A, A, C), copy_term(C-C, B-_) ), [f(_)])).
way(doubled([A, _, B]>>( atom_codes(A, C), format(atom(B), '~s~s', [C, C]) ), a)).
way(doubled([A, _, B]>>( term_to_atom(A, T), term_to_atom(C, T), B = f(A, C) ), a)).
way(doubled([A, _, B]>>( B is A << msb(A) ), 4)).
way(with_output_to(string(_), ( repeat, format('~*c', [1000, 0'x]), fail ))).
way(length(_, 100000000)).
way(functor(_, f, 100000000)).
way(doubled([A, _, B]>>( append(A, A, B), append(B, Cycle, Cycle), copy_term(Cycle, _) ), [_])).
way(in_turn(50000)).
way(counted(_)).

heap(List) :- heap([f(List)|List]), List = List.

frames :- frames, frames.

choices :- choices.
choices.

trail(_) :- length(List, 1000), member(_, [1, 2]), maplist(=(x), List), trail(List).

atoms(N, Kept) :- atom_concat(an_atom_that_takes_some_room_, N, Atom), M is N + 1, atoms(M, [Atom|Kept]), Kept = Kept.

doubled(Join, Small) :- call(Join, Small, Small, Large), doubled(Join, Large).

counted(f(X, X, X, X)) :- between(1, inf, X).

% What each of these has given up stays with its own part of the engine.
in_turn(Size) :-
    forall(member(Goal, [functor(_, f, Size), deep(Size // 3), findall(X, between(1, Size, X), _)]), Goal),
    Larger is Size * 5 // 4,
    in_turn(Larger).

deep(N) :- ( N > 0 -> M is N - 1, deep(M), deep(0) ; true ).
