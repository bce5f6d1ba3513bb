% Naming the variables of a term, and telling kinds of term apart.
:- module(variables, [numbervars/4, functor/4, rational/1, rational/3, is_most_general_term/1, blob/2]).

%! numbervars(?Term, +Start, -End, +Options): As numbervars/3, with the options singletons(true), functor_name(Name) and attvar(bind, skip or error).
numbervars(Term, Start, End, Options) :-
    must_be(integer, Start),
    must_be(list, Options),
    option(functor_name(Name), Options, '$VAR'),
    ( memberchk(singletons, Options) -> Hides = true ; option(singletons(Hides), Options, false), must_be(boolean, Hides) ),
    option(attvar(OnAttributed), Options, error),
    must_be(oneof([bind, skip, error]), OnAttributed),
    term_variables(Term, All),
    (   OnAttributed == bind -> maplist(del_attrs, All)
    ;   OnAttributed == error, member(Attributed, All), attvar(Attributed) -> type_error(free_of_attvar, Term)
    ;   true
    ),
    (   Hides == true, acyclic_term(Term)
    ->  term_singletons(Term, Lone), exclude(attvar, Lone, Singletons), Blank =.. [Name, '_'], maplist(=(Blank), Singletons)
    ;   true
    ),
    term_variables(Term, Left),
    exclude(attvar, Left, Variables),
    foldl(number_variable(Name), Variables, Start, End).

number_variable(Name, Variable, Number, Next) :- Variable =.. [Name, Number], Next is Number + 1.

%! functor(?Term, ?Name, ?Arity, ?Type): As functor/3, where Type is atom, atomic, callable or compound.
functor(Term, Name, Arity, Type) :-
    ( var(Term), Arity == 0, atom(Name) -> must_be(nonvar, Type) ; true ),
    functor(Term, Name, Arity),
    (   compound(Term) -> memberchk(Type, [compound, callable])
    ;   atom(Term) -> memberchk(Type, [atom, callable, atomic])
    ;   Type = atomic
    ).

%! rational(@Term): Term is an integer or a fraction.
rational(Term) :- number(Term), \+ float(Term).

%! rational(@Term, -Numerator, -Denominator): Term is a rational number, with these lowest terms.
rational(Term, Numerator, Denominator) :- rational(Term), Top is numerator(Term), Bottom is denominator(Term), Numerator/Denominator = Top/Bottom.

%! is_most_general_term(@Term): Term is an atom, or a list or compound of distinct plain variables.
is_most_general_term(Term) :-
    ( is_list(Term) -> Parts = Term ; callable(Term), Term \= [_|_], Term =.. [_|Parts] ),
    term_variables(Parts, Variables),
    Variables == Parts,
    term_attvars(Parts, []).

%! blob(@Term, ?Type): Term is an atom, whose type is text, or [], whose type is reserved_symbol.
blob(Term, Type) :- ( Term == [] -> Type = reserved_symbol ; atom(Term), Type = text ).
