% The arguments that cannot be written down, and what each call is wrapped in.

:- dynamic([large/2, fact/2]).
:- op(200, xfy, :), op(1200, xfx, =>).

fact(1, one).
fact(2, Two) :- Two = two.

anything(_).
anything(_, _).
anything(_, _, _).
anything(_, _, _, _).

attr_unify_hook(_, _).

few(Goal) :- limit(3, Goal), fail.

still_works :-
    garbage_collect, garbage_collect_atoms,
    findall(N, catch((atom_length(abc, L), throw(L)), N, true), [3]).

% Terms of a small true size.
made('Attributed', X) :- put_attr(X, user, 1).
made('AttributedCycle', X) :- put_attr(X, user, f(X)).
made('Cycle', X) :- X = f(X, _).
made('CyclicList', X) :- X = [a, b|X].
made('CyclicCodes', X) :- X = [0'a|X].
made('CyclicPairs', X) :- X = [a-1|X].
made('CyclicOptions', X) :- X = [quoted(true)|X].
made('CyclicItem', X) :- X = [X].
made('CyclicSum', X) :- X = 1 + X.
made('CyclicModule', X) :- X = m:X.
made('CyclicAnd', X) :- X = (X, true).
made('CyclicIndicators', X) :- X = (p/1, X).
made('CyclicOr', X) :- X = (fail ; X).
made('CyclicNot', X) :- X = (\+ X).
made('CyclicCaret', X) :- X = _^X.
made('CyclicSlash', X) :- X = X/a.
made('CyclicArray', X) :- X = array(X, X).
made('Shared', X) :- nest(60, T, f(T, T), _, X).
made('SharedWidely', X) :- nest(20, T, f(T, T, T, T, T, T, T, T), a, X).
made('SharedList', X) :- nest(60, T, [T, T], [], X).
made('SharedSum', X) :- nest(60, T, T * T, 1, X).
made('SharedAnd', X) :- nest(60, T, (T, T), fail, X).
made('SharedArray', X) :- nest(60, T, array(T, T), 0, X).
made('Array', X) :- new_array(3, 0, X).
made('In', X) :- open_string("foo(X). 'é' 12\nrest", X).
made('Out', X) :- open_null_stream(X).
made('Closed', X) :- open_null_stream(X), close(X).
made('BinaryIn', X) :- made('In', X), set_stream(X, type(binary)).
made('BinaryOut', X) :- made('Out', X), set_stream(X, type(binary)).
made('Reference', X) :- clause(fact(2, _), _, X).
made('Erased', X) :- assertz(fact(3, three), X), erase(X).
made('Assoc', X) :- list_to_assoc([a-1, b-2, c-3], X).
made('Tree', X) :- list_to_rbtree([a-1, b-2, c-3], X).
made('Heap', X) :- list_to_heap([1-a, 2-b], X).
made('Trie', X) :- trie_new(X), trie_insert(X, a, 1).
made('Set', X) :- empty_nb_set(X).
made('Third', X) :- X is rdiv(1, 3).
made('NegativeRatio', X) :- X is rdiv(-7, 2).
made('Inf', X) :- X is inf.
made('NaN', X) :- X is nan.
made('Nul', X) :- atom_codes(X, [0'a, 0, 0'b]).
made('Text', X) :- atom_string('é𝄞 b', X).
made('NoText', X) :- atom_string('', X).
made('NoArguments', X) :- compound_name_arguments(X, f, []).
made(Name, X) :- large(Name, X).

make_large :- forall(large(100000, Name, X), assertz(large(Name, X))).

large(N, 'DeepLeft', X) :- nest(N, T, T + 1, 1, X).
large(N, 'DeepRight', X) :- nest(N, T, f(a, T), _, X).
large(N, 'DeepList', X) :- nest(N, T, [T], [], X).
large(N, 'DeepAnd', X) :- nest(N, T, (T, true), true, X).
large(N, 'DeepOr', X) :- nest(N, T, (fail ; T), true, X).
large(N, 'DeepNot', X) :- nest(N, T, \+ T, true, X).
large(N, 'DeepModule', X) :- nest(N, T, m:T, true, X).
large(N, 'DeepArray', X) :- nest(N, T, array(T), 0, X).
large(N, 'Wide', X) :- functor(X, f, N).
large(N, 'LongList', X) :- numlist(1, N, X).
large(N, 'LongVariables', X) :- length(X, N).
large(N, 'LongAtom', X) :- format(atom(X), '~*c', [N, 0'é]).
large(N, 'LongString', X) :- format(string(X), '~*c', [N, 0'(]).
large(_, 'HugeInteger', X) :- X is 7 ^ 20000.

% Wraps Inner in N copies of Shape, each time at Hole.
nest(0, _, _, Term, Term) :- !.
nest(N, Hole, Shape, Inner, Term) :-
    copy_term(Hole-Shape, Inner-Outer),
    M is N - 1,
    nest(M, Hole, Shape, Outer, Term).
