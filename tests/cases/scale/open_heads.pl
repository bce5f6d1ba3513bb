% scale: each clause that is tried counts as an inference, and so does work on many cells. So a scan shows in the count.
:- dynamic noun/3, code/2, state/2.

main :-
    forall(member(Goal, [lexicon, spellings, matching_rules, long_keys, tries, open_length, every_solution, long_dif]), cheap(Goal)),
    rules_as_clauses.

cheap(Goal) :-
    statistics(inferences, Before), call(Goal), statistics(inferences, After),
    ( After - Before < 300000 -> writeln(Goal) ; writeln(Goal-scans) ).

each(I, Goal) :- forall(between(1, 3000, I), Goal).

add_rule(Rule) :- expand_term(Rule, Clause), assertz(Clause).

lexicon :-
    each(I, assertz(noun(I, [w(I)|Rest], Rest))),
    add_rule((noun(any) --> [_])),
    add_rule((noun(two) --> [w(7), runs])),
    each(I, ( findall(N, noun(N, [w(I), runs|_], _), Found), ( I == 7 -> Found == [7, any, two] ; Found == [I, any] ) )),
    aggregate_all(count, noun(_, [_, runs], _), 3002).

spellings :-
    retractall(noun(_, _, _)),
    each(I, ( J is I + 1000, format(codes(Codes, Rest), "kw~d", [J]), assertz(noun(I, Codes, Rest)) )),
    each(I, ( J is I + 1000, format(codes(Codes), "kw~d and more", [J]), findall(N, noun(N, Codes, _), [I]) )).

matching_rules :-
    each(I, assertz((code(f(I, X), Y), X > 0 => Y = I))),
    assertz((code(_, Y) => Y = none)),
    each(I, code(f(I, 1), I)),
    code(f(7, 0), none), code(Unbound, none), var(Unbound), code(f(_, 1), none).

long_keys :-
    numlist(1, 100, Start), append(Start, [I], Key),
    each(I, assertz(state(Key, I))),
    each(I, findall(J, state(Key, J), [I])),
    aggregate_all(count, state(Key, _), 3000).

tries :-
    trie_new(Trie),
    each(I, trie_insert(Trie, edge(I, I), I)),
    trie_insert(Trie, edge(_, any), any),
    each(I, findall(V, trie_gen(Trie, edge(I, _), V), [I, any])),
    each(I, ( once(trie_gen(Trie, Key, I)), trie_delete(Trie, Key, I) )),
    findall(V, trie_gen(Trie, _, V), [any]).

open_length :- length([a|Tail], N), N >= 20000, !, length(Tail, 19999).

every_solution :- numlist(1, 5000, Long), foreach(member(X, Long), is_beside(X, Long, Shared)), Shared == yes.

is_beside(X, [_|_], yes) :- integer(X).

long_dif :-
    length(As, 2000), length(Bs, 2000), dif(As, Bs), maplist(=(1), As),
    \+ maplist(=(1), Bs), \+ As = Bs, Bs = [2|Rest], maplist(=(1), Rest).

% The head of the clause for a `=>` rule has only variables, whatever the index knows.
rules_as_clauses :-
    aggregate_all(count, clause(code(g, _), _), Count), writeln(Count),
    retractall(code(g, _)), aggregate_all(count, clause(code(_, _), _), Left), writeln(Left).
