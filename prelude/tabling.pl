% Tabling. The machine sends each call of a tabled predicate to '$tabled'/5, and the tables are in Rust.
:- module(tabling, [(table)/1, '$tabled'/5]).
:- meta_predicate table(:).

%! table(:Predicates): Makes these remember their answers: `Name/Arity`, `Name//Arity`, or a head with the answer modes `min`, `max`, `first`, `last` and `lattice(Name/3)`.
table(Qualified) :-
    must_be(acyclic, Qualified),
    heads(Qualified, user, Heads, []),
    forall(member(Head, Heads), '$table'(Head)).

heads(Qualified, Context, Heads, Rest) :-
    strip_module(Context:Qualified, Module, Plain),
    must_be(callable, Plain),
    (   Plain == [] -> Heads = Rest
    ;   ( Plain = (First, Others) ; Plain = [First|Others] )
    ->  heads(First, Module, Heads, More), heads(Others, Module, More, Rest)
    ;   head(Plain, Module, Head), Heads = [Module:Head|Rest]
    ).

head(Name/Arity, _, Head) :- !, general(Name, Arity, 0, Head).
head(Name//Arity, _, Head) :- !, general(Name, Arity, 2, Head).
head(_ as Options, _, _) :- !, domain_error(table_option, Options).
head(Moded, Module, Head) :- Moded =.. [Name|Written], maplist(answer_mode(Module), Written, Modes), Head =.. [Name|Modes].

general(Name, Arity, Extra, Head) :-
    must_be(atom, Name), must_be(nonneg, Arity),
    Total is Arity + Extra,
    functor(Head, Name, Total).

answer_mode(Context, Written, Mode) :-
    (   ( var(Written) ; Written == index ; Written == (+) ) -> true
    ;   memberchk(Written, [min, max, first, last]) -> Mode = Written
    ;   Written == (-) -> Mode = first
    ;   Written = lattice(Join), strip_module(Context:Join, Module, Plain), join_name(Plain, Name)
    ->  Mode = lattice(Module:Name)
    ;   domain_error(tabled_mode, Written)
    ).

join_name(Join, Name) :-
    nonvar(Join),
    ( Join = Name/Arity -> Arity == 3 ; compound(Join) -> functor(Join, Name, 3) ; Name = Join ),
    atom(Name).

% '$tabled'(+Call, :Clauses, +Modes, -Found, ?Values): Call lacks the arguments that have Modes. Clauses gives them
% as Found, and the caller gets the best as Values.
'$tabled'(Call, Clauses, Modes, Found, Values) :-
    '$table_open'(Call, Table, Bindings, IsDue),
    (   IsDue == true, pass, call(Clauses), add(Modes, Bindings, Found), fail
    ;   '$table_answer'(Table, Bindings, Values)
    ).

pass.
pass :- '$table_again', pass.

add([], Bindings, _) :- '$table_put'(Bindings, []).
add([Mode|Modes], Bindings, Found) :-
    ( is_ordered([Mode|Modes]) -> true ; '$table_offer'(Bindings-Found) ),
    (   '$table_get'(Bindings, Old)
    ->  joined([Mode|Modes], Old, Found, Best), Best \== Old, '$table_put'(Bindings, Best)
    ;   '$table_put'(Bindings, Found)
    ).

% These modes settle even if they see the same answers again.
is_ordered([]).
is_ordered([Mode|Modes]) :- atom(Mode), Mode \== last, is_ordered(Modes).

joined([], [], [], []).
joined([Mode|Modes], [Old|Olds], [New|News], [Best|Bests]) :- join(Mode, Old, New, Best), joined(Modes, Olds, News, Bests).

join(min, Old, New, Best) :- ( New @< Old -> Best = New ; Best = Old ).
join(max, Old, New, Best) :- ( New @> Old -> Best = New ; Best = Old ).
join(first, Old, _, Old).
join(last, _, New, New).
join(lattice(Join), Old, New, Best) :- once(call(Join, Old, New, Best)).
