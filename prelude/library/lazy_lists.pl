% Lists whose elements are made when something unifies with them.
%
% The end that has not been made is a variable with the attribute lazy(Next, Made). Made is unbound until it is first
% needed, and outlasts backtracking, since a stream cannot be read twice.
:- module(lazy_lists, [lazy_list/2, lazy_list/3, lazy_list_materialize/1, lazy_list_length/2, lazy_get_codes/4,
                       lazy_read_terms/4, lazy_read_lines/4, '$lazy_end'/2]).
:- meta_predicate lazy_list(2, -), lazy_list(3, +, -).

%! lazy_list(:Next, -List): Each `call(Next, Elements, Tail)` gives some more of List, and at its end makes Tail `[]`.
lazy_list(Next, List) :- context_module(Own), put_attr(End, Own, lazy(Next, _)), List = End.

%! lazy_list(:Next, +State, -List): Each `call(Next, State0, State, Element)` gives one more of List, which ends when that fails.
lazy_list(Next, State, List) :- lazy_list(step(Next, State), List).

step(Next, State0, List, Tail) :-
    ( call(Next, State0, State, Element) -> List = [Element|Tail], lazy_list(Next, State, Tail) ; List = [], Tail = [] ).

attr_unify_hook(Lazy, Value) :- make(Lazy), arg(2, Lazy, Made), Value = Made.

make(Lazy) :-
    Lazy = lazy(Next, Made),
    (   nonvar(Made) -> true
    ;   once(call(Next, List, Tail)),
        (   List == Tail, var(Tail) -> make(Lazy)
        ;   ( var(Tail), \+ attvar(Tail) -> lazy_list(Next, Tail) ; true ), nb_setarg(2, Lazy, List)
        )
    ).

attribute_goals(End) --> { '$lazy_end'(End, Next) }, [lazy_list(Next, End)].

% '$lazy_end'(@Term, -Next): Term is the end of a lazy list, which Next makes.
'$lazy_end'(End, Next) :- context_module(Own), get_attr(End, Own, lazy(Next, _)).

%! lazy_list_materialize(?List): Makes all of List, which is then a plain one.
lazy_list_materialize(List) :-
    '$list_shape'(List, _, End),
    (   '$lazy_end'(End, _) -> ( End = [] -> true ; End = [_|Rest], lazy_list_materialize(Rest) )
    ;   must_be(list, List)
    ).

%! lazy_list_length(+List, -Length): As length/2, for a list that may be lazy.
lazy_list_length(List, Length) :- lazy_list_materialize(List), length(List, Length).

%! lazy_get_codes(+Stream, +Count, -Codes, -Tail): For lazy_list/2, reads up to Count codes.
lazy_get_codes(Stream, Count, Codes, Tail) :- must_be(positive_integer, Count), some(Count, get_code(Stream), -1, Codes, Tail).

%! lazy_read_terms(+Stream, +Options, -Terms, -Tail): For lazy_list/2, reads `chunk(Count)` terms, with the options of read_term/3.
lazy_read_terms(Stream, Options, Terms, Tail) :-
    chunk(Options, Count, Others),
    some(Count, next_term(Stream, Others), end_of_file, Terms, Tail).

next_term(Stream, Options, Term) :- copy_term(Options, Own), read_term(Stream, Term, Own).

%! lazy_read_lines(+Stream, +Options, -Lines, -Tail): For lazy_list/2, reads `chunk(Count)` lines `as(string)`, `as(atom)`, `as(codes)` or `as(chars)`.
lazy_read_lines(Stream, Options, Lines, Tail) :-
    chunk(Options, Count, _),
    '$option'(as(Type), oneof([string, atom, codes, chars]), Options, string),
    some(Count, next_line(Stream, Type), -1, Lines, Tail).

next_line(Stream, Type, Line) :-
    read_line_to_string(Stream, String),
    ( String == end_of_file -> Line = -1 ; Sink =.. [Type, Line], format(Sink, '~s', [String]) ).

chunk(Options, Count, Others) :- select_option(chunk(Count), Options, Others, 10), must_be(positive_integer, Count).

some(Count, Read, Last, List, Tail) :-
    (   Count =:= 0 -> List = Tail
    ;   call(Read, Element),
        ( Element == Last -> List = [], Tail = [] ; List = [Element|Rest], Fewer is Count - 1, some(Fewer, Read, Last, Rest, Tail) )
    ).
