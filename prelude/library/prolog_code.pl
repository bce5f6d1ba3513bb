% Taking goals and clauses apart, and building them.
:- module(prolog_code, [comma_list/2, semicolon_list/2, mkconj/3, mkdisj/3, pi_head/2, head_name_arity/3,
                        most_general_goal/2, extend_goal/3, is_control_goal/1, is_predicate_indicator/1,
                        body_term_calls/2, rule/2, rule/3]).
:- meta_predicate body_term_calls(:, -), rule(:, -), rule(:, -, ?).

%! comma_list(?Conjunction, ?Goals): Conjunction is Goals with commas between them.
comma_list(Conjunction, Goals) :- joined(',', Conjunction, Goals).

%! semicolon_list(?Disjunction, ?Goals): Disjunction is Goals with semicolons between them.
semicolon_list(Disjunction, Goals) :- joined(;, Disjunction, Goals).

joined(Name, Term, Goals) :-
    (   var(Term), is_list(Goals) -> Goals = [First|Rest], join(Rest, First, Name, Term)
    ;   phrase(operands(Name, Term), Found), Goals = Found
    ).

join([], Last, _, Last).
join([Next|Rest], Goal, Name, Term) :- Term =.. [Name, Goal, Others], join(Rest, Next, Name, Others).

operands(Name, Term) --> ( { compound(Term), Term =.. [Name, Left, Right] } -> operands(Name, Left), operands(Name, Right) ; [Term] ).

%! mkconj(?First, ?Second, -Conjunction): Conjunction runs one and then the other, and leaves out `true`.
mkconj(First, Second, Conjunction) :- combine(',', [true], First, Second, Conjunction).

%! mkdisj(?First, ?Second, -Disjunction): Disjunction tries one and then the other, and leaves out `false`.
mkdisj(First, Second, Disjunction) :- combine(;, [false, fail], First, Second, Disjunction).

combine(Name, Neutrals, First, Second, Term) :-
    (   atom(First), memberchk(First, Neutrals) -> Term = Second
    ;   atom(Second), memberchk(Second, Neutrals) -> Term = First
    ;   phrase(operands(Name, First), [Goal|Goals], [Second]), join(Goals, Goal, Name, Term)
    ).

%! pi_head(?Indicator, ?Head): Head is a goal of the predicate that Indicator names. Both may have a module.
pi_head(Indicator, Head) :-
    (   ( subsumes_term(_:_, Indicator) ; subsumes_term(_:_, Head) )
    ->  Indicator = Module:Plain, Head = Module:Goal, pi_head(Plain, Goal)
    ;   subsumes_term(_//_, Indicator) -> Indicator = Name//Written, Arity is Written + 2, functor(Head, Name, Arity)
    ;   Indicator = Name/Arity -> functor(Head, Name, Arity)
    ;   type_error(predicate_indicator, Indicator)
    ).

%! head_name_arity(?Head, ?Name, ?Arity): As functor/3. Head may have a module, which goes with Name.
head_name_arity(Head, Name, Arity) :-
    (   ( subsumes_term(_:_, Head) ; subsumes_term(_:_, Name) )
    ->  Head = Module:Goal, Name = Module:Plain, head_name_arity(Goal, Plain, Arity)
    ;   functor(Head, Name, Arity)
    ).

%! most_general_goal(+Goal, -General): General is Goal with a new variable for each argument.
most_general_goal(Goal, General) :- head_name_arity(Goal, Name, Arity), head_name_arity(Own, Name, Arity), General = Own.

%! extend_goal(+Closure, +Arguments, -Goal): Goal is Closure with more Arguments.
extend_goal(Closure, Arguments, Goal) :-
    (   var(Closure) -> Goal =.. [call, Closure|Arguments]
    ;   Closure = Module:Plain -> Goal = Module:Own, extend_goal(Plain, Arguments, Own)
    ;   must_be(callable, Closure), Closure =.. Front, append(Front, Arguments, Parts), Goal =.. Parts
    ).

%! is_control_goal(@Goal): Goal is a conjunction, a disjunction, an if-then or a negation.
is_control_goal(Goal) :- nonvar(Goal), ( '$is_control'(Goal) -> true ; Goal = (\+ _) ).

%! is_predicate_indicator(@Term): Term is `Name/Arity` or `Name//Arity`, perhaps with a module.
is_predicate_indicator(Term) :-
    nonvar(Term),
    (   Term = Module:Plain -> atom(Module), is_predicate_indicator(Plain)
    ;   ( Term = Name/Arity -> true ; Term = Name//Arity ), atom(Name), is_of_type(nonneg, Arity)
    ).

%! body_term_calls(:Body, -Goal): Goal is Body, and then each goal inside it.
body_term_calls(Qualified, Goal) :-
    strip_module(Qualified, Module, Body),
    phrase('$map_body'(note_call(Module), site(Module, 0, []), Body, _), Goals),
    member(Goal, Goals).

note_call(Home, Site, Goal, Goal) -->
    { nonvar(Goal), arg(1, Site, Module) },
    ( { Module == Home } -> [Goal] ; [Module:Goal] ),
    '$map_arguments'(note_call(Home), Site, Goal, _).

%! rule(:Head, -Rule): Rule is a clause of the predicate, as a fact or as `Head :- Body`. Head only names the predicate.
rule(Head, Rule) :- rule(Head, Rule, _).

%! rule(:Head, -Rule, ?Reference): The same, with the Reference of the clause.
rule(Qualified, Rule, Reference) :-
    strip_module(Qualified, Module, Head),
    ( nonvar(Head) -> most_general_goal(Head, Own) ; true ),
    clause(Module:Own, Body, Reference),
    ( var(Head) -> most_general_goal(Own, Head) ; true ),
    ( Body == true -> Rule = Own ; Rule = (Own :- Body) ).
