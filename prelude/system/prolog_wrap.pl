% Goals that run around the calls of a predicate.
:- module(prolog_wrap, [wrap_predicate/4, unwrap_predicate/2, current_predicate_wrapper/4, '$wrapped'/2]).
:- meta_predicate wrap_predicate(:, +, -, 0), unwrap_predicate(:, ?), current_predicate_wrapper(:, ?, ?, ?), '$wrapped'(:, 0).

% wrapper(Module:Name/Arity, Label, Head-Wrapped-Body), from the innermost out.
:- dynamic wrapper/3.

%! wrap_predicate(:Head, +Name, -Wrapped, :Body): Calls of Head run Body, in which the goal Wrapped is the predicate as it was. An earlier wrapper of that Name is replaced.
wrap_predicate(Qualified, Name, Wrapped, Body) :-
    must_be(atom, Name),
    must_be(var, Wrapped),
    '$wrap'(Qualified, Module),
    strip_module(Qualified, _, Head),
    functor(Head, Own, Arity),
    Key = Module:Own/Arity,
    findall(Label-Wrapper, wrapper(Key, Label, Wrapper), Old),
    New = Name-(Head-Wrapped-Body),
    ( selectchk(Name-_, Old, New, All) -> true ; append(Old, [New], All) ),
    retractall(wrapper(Key, _, _)),
    forall(member(Label-Wrapper, All), assertz(wrapper(Key, Label, Wrapper))).

%! unwrap_predicate(:Indicator, ?Name): Removes the outermost wrapper with this Name, or fails.
unwrap_predicate(Qualified, Name) :-
    strip_module(Qualified, Context, What),
    ( subsumes_term(_/_, What) ; subsumes_term(_//_, What) ), !,
    pi_head(What, Head),
    unwrap_predicate(Context:Head, Name).
unwrap_predicate(Head, Name) :- wrappers(Head, Key, Wrappers), memberchk(Name-_, Wrappers), retractall(wrapper(Key, Name, _)).

%! current_predicate_wrapper(:Head, ?Name, -Wrapped, -Body): The predicate has this wrapper. The outermost comes first.
current_predicate_wrapper(Qualified, Name, Wrapped, Body) :-
    wrappers(Qualified, _, Wrappers),
    strip_module(Qualified, _, Head),
    member(Name-(Head-Wrapped-Body), Wrappers).

wrappers(Qualified, Module:Name/Arity, Wrappers) :-
    strip_module(Qualified, Context, Head),
    must_be(callable, Head),
    functor(Head, Name, Arity),
    ( predicate_property(Qualified, imported_from(Home)) -> Module = Home ; Module = Context ),
    findall(Label-Wrapper, wrapper(Module:Name/Arity, Label, Wrapper), Outwards),
    reverse(Outwards, Wrappers).

% What a call of a predicate that has ever been wrapped runs.
'$wrapped'(Module:Head, Clauses) :-
    functor(Head, Name, Arity),
    findall(Wrapper, wrapper(Module:Name/Arity, _, Wrapper), Wrappers),
    foldl(around(Head), Wrappers, Clauses, Goal),
    call(Goal).

around(Head, Head-Inner-Body, Inner, Body).
