% Summing up all the solutions of a goal.
:- module(aggregate, [aggregate_all/3, aggregate_all/4, aggregate/3, aggregate/4, foreach/2, free_variables/4]).
:- meta_predicate
    aggregate_all(?, 0, -), aggregate_all(?, ?, 0, -), aggregate(?, ^, -), aggregate(?, ?, ^, -), foreach(0, 0).

%! aggregate_all(+Spec, :Goal, -Result): Spec is count, sum(X), max(X), min(X), max(X, Witness), min(X, Witness), bag(X), set(X), or a term of these.
aggregate_all(Spec, Goal, Result) :-
    (   nonvar(Spec), is_operation(Spec)
    ->  summary(Spec, Goal, Result)
    ;   must_be_spec(Spec), findall(Spec, Goal, Solutions), summary_of(Spec, Solutions, Result)
    ).

%! aggregate_all(+Spec, ?Key, :Goal, -Result): As aggregate_all/3, but solutions that agree in Key and Spec count once.
aggregate_all(Spec, Key, Goal, Result) :-
    must_be_spec(Spec),
    findall(Key-Spec, Goal, Pairs),
    sort(Pairs, Distinct),
    pairs_values(Distinct, Solutions),
    summary_of(Spec, Solutions, Result).

%! aggregate(+Spec, :Goal, -Result): As aggregate_all/3, for each value of the free variables of Goal, as in bagof/3.
aggregate(Spec, Goal, Result) :-
    must_be_spec(Spec),
    bagof(Spec, Goal, Solutions),
    summary_of(Spec, Solutions, Result).

%! aggregate(+Spec, ?Key, :Goal, -Result): As aggregate/3, but solutions that agree in Key and Spec count once.
aggregate(Spec, Key, Goal, Result) :-
    must_be_spec(Spec),
    setof(Key-Spec, Goal, Distinct),
    pairs_values(Distinct, Solutions),
    summary_of(Spec, Solutions, Result).

must_be_spec(Spec) :-
    (   compound(Spec), \+ is_operation(Spec)
    ->  Spec =.. [_|Operations], maplist(must_be_operation, Operations)
    ;   must_be_operation(Spec)
    ).

must_be_operation(Operation) :-
    (   var(Operation) -> instantiation_error(Operation)
    ;   is_operation(Operation) -> true
    ;   domain_error(aggregate_template, Operation)
    ).

is_operation(count).
is_operation(sum(_)).
is_operation(max(_)).
is_operation(min(_)).
is_operation(max(_, _)).
is_operation(min(_, _)).
is_operation(bag(_)).
is_operation(set(_)).

% Each loop runs in findall/3, though it keeps nothing. That tells tabling that all the answers are needed.
summary(count, Goal, Count) :- summary(sum(1), Goal, Count).
summary(sum(X), Goal, Sum) :-
    State = sum(0),
    findall([], ( call(Goal), '$use_solution', arg(1, State, SoFar), Next is SoFar + X, nb_setarg(1, State, Next), fail ), _),
    arg(1, State, Sum).
summary(max(X), Goal, Max) :- extreme(max, X, Goal, Max).
summary(min(X), Goal, Min) :- extreme(min, X, Goal, Min).
summary(max(X, Witness), Goal, max(Max, Best)) :- witnessed(max, X, Witness, Goal, Max-Best).
summary(min(X, Witness), Goal, min(Min, Best)) :- witnessed(min, X, Witness, Goal, Min-Best).
summary(bag(X), Goal, Bag) :- findall(X, Goal, Bag).
summary(set(X), Goal, Set) :- findall(X, Goal, Bag), sort(Bag, Set).

extreme(Which, X, Goal, Extreme) :-
    State = best(none),
    findall([],
            (   call(Goal), '$use_solution', arg(1, State, SoFar),
                (   SoFar == none -> Next is X
                ;   Which == max -> Next is max(SoFar, X)
                ;   Next is min(SoFar, X)
                ),
                Next \== SoFar, nb_setarg(1, State, Next), fail
            ), _),
    arg(1, State, Best), Best \== none, Extreme = Best.

witnessed(Which, X, Witness, Goal, Best) :-
    State = best(none),
    findall([],
            (   call(Goal), '$use_solution', arg(1, State, SoFar),
                ( number(X) -> true ; must_be(number, X) ),
                ( SoFar = Record-_ -> beats(Which, X, Record) ; true ),
                nb_setarg(1, State, X-Witness), fail
            ), _),
    arg(1, State, Best).

beats(max, X, Record) :- X > Record.
beats(min, X, Record) :- X < Record.

% Sums up Solutions, which are instances of Spec.
summary_of(Spec, Solutions, Result) :-
    (   is_operation(Spec)
    ->  list_summary(Spec, Solutions, Summary)
    ;   Spec =.. [Name|Operations],
        foldl(column_summary(Solutions), Operations, Results, 1, _),
        Summary =.. [Name|Results]
    ),
    Result = Summary.

column_summary(Solutions, Operation, Result, Column, Next) :-
    maplist(arg(Column), Solutions, Instances),
    list_summary(Operation, Instances, Result),
    Next is Column + 1.

list_summary(count, Instances, Count) :- length(Instances, Count).
list_summary(sum(_), Instances, Sum) :- summary(sum(X), member(sum(X), Instances), Sum).
list_summary(max(_), Instances, Max) :- summary(max(X), member(max(X), Instances), Max).
list_summary(min(_), Instances, Min) :- summary(min(X), member(min(X), Instances), Min).
list_summary(max(_, _), Instances, Max) :- summary(max(X, W), ( member(max(E, W), Instances), X is E ), Max).
list_summary(min(_, _), Instances, Min) :- summary(min(X, W), ( member(min(E, W), Instances), X is E ), Min).
list_summary(bag(_), Instances, Bag) :- maplist(arg(1), Instances, Bag).
list_summary(set(_), Instances, Set) :- maplist(arg(1), Instances, Bag), sort(Bag, Set).

%! foreach(:Generator, :Goal): Calls the conjunction of Goal for each solution of Generator. Unlike forall/2, it keeps bindings.
foreach(Generator, Goal) :-
    term_variables(Generator, Own),
    term_variables(Own-Goal, All),
    append(Own, Shared, All),
    findall(Own, Generator, Solutions),
    '$rename_except'(Shared, Own-Goal, Fresh-Renamed),
    (   acyclic_term(Goal) -> outline(Goal, Renamed, Outline, Fixed, []), pairs_keys_values(Fixed, Holes, Parts)
    ;   Outline = Renamed, Holes = Shared, Parts = Shared
    ),
    maplist(call_instance(Holes-Fresh-Outline, Parts), Solutions).

% Outline has a variable for each part that is the same for all solutions, so that none of those is copied.
outline(Term, Renamed, Outline) -->
    (   { same_term(Term, Renamed) } -> ( { atomic(Term) } -> { Outline = Term } ; [Outline-Term] )
    ;   { var(Term) } -> { Outline = Renamed }
    ;   { Term =.. [Name|Olds], Renamed =.. [Name|News] }, foldl(outline, Olds, News, Outlines), { Outline =.. [Name|Outlines] }
    ).

call_instance(Pattern, Parts, Solution) :- copy_term_nat(Pattern, Parts-Solution-Goal), call(Goal).

%! free_variables(@Goal, @Bound, +Known, -Free): Free is the variables of Goal that neither Bound nor the goal itself binds, followed by Known.
free_variables(Goal, Bound, Known, Free) :-
    free_in(Goal, Bound, Found, []),
    term_variables(Known-Found, All),
    term_variables(Known, Old),
    append(Old, New, All),
    append(New, Known, Free).

free_in(Term, Bound, Found, Tail) :-
    (   var(Term)
    ->  ( free_of_var(Term, Bound) -> Found = [Term|Tail] ; Found = Tail )
    ;   binder(Term, Local, Inner)
    ->  free_in(Inner, Local-Bound, Found, Tail)
    ;   compound(Term)
    ->  Term =.. [_|Arguments], foldl(free_in_argument(Bound), Arguments, Found, Tail)
    ;   Found = Tail
    ).

free_in_argument(Bound, Term, Found, Tail) :- free_in(Term, Bound, Found, Tail).

binder(\+ _, [], true).
binder(not(_), [], true).
binder(Local^Goal, Local, Goal).
binder(bagof(Local, Goal, Bag), Local, Goal-Bag).
binder(setof(Local, Goal, Set), Local, Goal-Set).
