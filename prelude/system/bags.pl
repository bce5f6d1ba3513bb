% Collecting solutions, grouped by the values of a goal's free variables.
:- module(bags, [bagof/3, setof/3, (^)/2]).
:- meta_predicate bagof(?, ^, -), setof(?, ^, -), ^(?, 0).

%! bagof(?Template, :Goal, -Bag): Bag has Template for each solution of Goal with one value of its free variables.
bagof(Template, Goal, Bag) :-
    must_take_list(Bag, bagof/3),
    bag(Template, Goal, Bag).

%! setof(?Template, :Goal, -Set): As bagof/3, with Set sorted and free of duplicates.
setof(Template, Goal, Set) :-
    must_take_list(Set, setof/3),
    bag(Template, Goal, Bag),
    sort(Bag, Set).

%! ^(?Variables, :Goal): In front of the goal of bagof/3 or setof/3, Variables are not free. Elsewhere it calls Goal, but in the standard it is unknown.
_ ^ Goal :-
    (   current_prolog_flag(iso, false)
    ->  call(Goal)
    ;   current_prolog_flag(unknown, error),
        throw(error(existence_error(procedure, (^)/2), (^)/2))
    ).

must_take_list(List, Caller) :-
    '$list_shape'(List, _, Tail),
    (   ( var(Tail) ; Tail == [] )
    ->  true
    ;   current_prolog_flag(iso, true)
    ->  throw(error(type_error(list, List), Caller))
    ;   throw(error(type_error(list, List), context(Caller, _)))
    ).

bag(Template, Quantified, Bag) :-
    unquantified(Quantified, user, Goal, Template, Bound),
    free_variables(Goal, Bound, Free),
    (   Free == []
    ->  findall(Template, Goal, Found), Found \== [], Bag = Found
    ;   Witness =.. [v|Free],
        findall(Witness-Template, Goal, Pairs),
        align_variables(Pairs, _),
        keysort(Pairs, Sorted),
        group_pairs_by_key(Sorted, Groups),
        member(Witness-Bag, Groups)
    ).

unquantified(Term, Module, Goal, Bound0, Bound) :-
    (   nonvar(Term), Term = Variables^Inner
    ->  unquantified(Inner, Module, Goal, Variables-Bound0, Bound)
    ;   nonvar(Term), Term = Other:Inner, atom(Other)
    ->  unquantified(Inner, Other, Goal, Bound0, Bound)
    ;   Goal = Module:Term, Bound = Bound0
    ).

free_variables(Goal, Bound, Free) :-
    term_variables(Bound, Variables),
    term_variables(Variables-Goal, All),
    append(Variables, Free, All).

% Gives every witness the same first variable, the same second, and so on. That makes variants
% identical, so that sorting brings them together.
align_variables([], _).
align_variables([Witness-_|Pairs], Common) :-
    term_variables(Witness, Variables),
    prefix(Variables, Common),
    align_variables(Pairs, Common).
