% Checking types, and raising the standard's errors.
:- module(error, [
    must_be/2, is_of_type/2, instantiation_error/1, uninstantiation_error/1, type_error/2, domain_error/2,
    existence_error/2, existence_error/3, permission_error/3, representation_error/1, resource_error/1,
    syntax_error/1
]).

%! instantiation_error(@Term): Throws the error for a Term that is not bound enough.
instantiation_error(_) :- throw(error(instantiation_error, _)).

%! uninstantiation_error(@Term): Throws the error for a Term that should be unbound.
uninstantiation_error(Term) :- throw(error(uninstantiation_error(Term), _)).

%! type_error(+Type, @Term): Throws the error for a Term that is not of Type.
type_error(Type, Term) :- throw(error(type_error(Type, Term), _)).

%! domain_error(+Domain, @Term): Throws the error for a Term of the right type outside Domain.
domain_error(Domain, Term) :- throw(error(domain_error(Domain, Term), _)).

%! existence_error(+Kind, @Name): Throws the error for a Name that no thing of this Kind has.
existence_error(Kind, Name) :- throw(error(existence_error(Kind, Name), _)).

%! existence_error(+Kind, @Name, @Place): Throws the error for a Name that no thing in Place has.
existence_error(Kind, Name, Place) :- throw(error(existence_error(Kind, Name, Place), _)).

%! permission_error(+Action, +Kind, @Term): Throws the error for an Action that is not allowed on Term.
permission_error(Action, Kind, Term) :- throw(error(permission_error(Action, Kind, Term), _)).

%! representation_error(+Limit): Throws the error for going past Limit.
representation_error(Limit) :- throw(error(representation_error(Limit), _)).

%! resource_error(+Resource): Throws the error for running out of Resource.
resource_error(Resource) :- throw(error(resource_error(Resource), _)).

%! syntax_error(+Problem): Throws the error for text that cannot be read.
syntax_error(Problem) :- throw(error(syntax_error(Problem), _)).

%! must_be(+Type, @Term): Throws the fitting error unless Term is of Type.
must_be(Type, Term) :- ( is_of_type(Type, Term) -> true ; complain(Type, Term) ).

%! is_of_type(+Type, @Term): Term is of Type, such as integer, nonneg, list(Type), oneof(List), or one that a clause of error:has_type/2 defines.
is_of_type(Type, Term) :- ( var(Type) -> instantiation_error(Type) ; has_type(Type, Term) -> true ).

has_type(any, _) :- !.
has_type(var, X) :- !, var(X).
has_type(nonvar, X) :- !, nonvar(X).
has_type(ground, X) :- !, ground(X).
has_type(acyclic, X) :- !, acyclic_term(X).
has_type(cyclic, X) :- !, \+ acyclic_term(X).
has_type(atom, X) :- !, atom(X).
has_type(symbol, X) :- !, atom(X).
has_type(atomic, X) :- !, atomic(X).
has_type(constant, X) :- !, atomic(X).
has_type(string, X) :- !, string(X).
has_type(compound, X) :- !, compound(X).
has_type(callable, X) :- !, callable(X).
has_type(pair, X) :- !, nonvar(X), X = _-_.
has_type(boolean, X) :- !, ( X == true ; X == false ).
has_type(oneof(Values), X) :- !, nonvar(X), \+ \+ memberchk(X, Values).
has_type(number, X) :- !, number(X).
has_type(float, X) :- !, float(X).
has_type(integer, X) :- !, integer(X).
has_type(rational, X) :- !, rational(X).
has_type(dict, X) :- !, is_dict(X).
has_type(nonneg, X) :- !, integer(X), X >= 0.
has_type(positive_integer, X) :- !, integer(X), X > 0.
has_type(negative_integer, X) :- !, integer(X), X < 0.
has_type(between(Low, High), X) :- !,
    ( integer(Low), \+ float(High) -> integer(X) ; number(X) ),
    Low =< X, X =< High.
has_type(char, X) :- !, atom(X), atom_length(X, 1).
has_type(code, X) :- !, has_type(between(0, 0x10ffff), X).
has_type(chars, X) :- !, has_type(list(char), X).
has_type(codes, X) :- !, has_type(list(code), X).
has_type(text, X) :- !, ( atom(X) ; string(X) ; has_type(chars, X) ; has_type(codes, X) ).
has_type(list, X) :- !, is_list(X).
has_type(proper_list, X) :- !, is_list(X).
has_type(list(Type), X) :- !, is_list(X), \+ stray(Type, X, _).
has_type(list_or_partial_list, X) :- !, '$list_shape'(X, _, Tail), ( var(Tail) ; Tail == [] ).
has_type(stream, X) :- !, ground(X), catch(stream_property(X, _), error(_, _), fail).
has_type(Type, X) :-
    (   current_predicate(error:has_type/2), \+ \+ clause(error:has_type(Type, _), _)
    ->  error:has_type(Type, X)
    ;   existence_error(type, Type)
    ).

stray(Type, [First|Rest], X) :- ( is_of_type(Type, First) -> stray(Type, Rest, X) ; X = First ).

% Throws the error for a term that is not of the type.
complain(var, X) :- !, uninstantiation_error(X).
complain(ground, X) :- !, instantiation_error(X).
complain(acyclic, X) :- !, domain_error(acyclic_term, X).
complain(cyclic, X) :- !, domain_error(cyclic_term, X).
complain(_, X) :- var(X), !, instantiation_error(X).
complain(chars, X) :- !, complain(list(char), X).
complain(codes, X) :- !, complain(list(code), X).
complain(list(Type), X) :- is_list(X), !, stray(Type, X, Element), complain(Type, Element).
complain(Type, X) :- list_type(Type), '$list_shape'(X, _, Tail), var(Tail), !, instantiation_error(X).
complain(list_or_partial_list, X) :- !, type_error(list, X).
complain(Type, X) :- \+ ground(X), needs_ground(Type), !, instantiation_error(X).
complain(Type, X) :- type_error(Type, X).

list_type(list).
list_type(list(_)).

needs_ground(text).
needs_ground(string).
needs_ground(rational).
needs_ground(stream).
needs_ground(oneof(_)).
