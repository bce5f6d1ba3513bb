% Older names for built-ins.
:- module(backcomp, [
    concat/3, concat_atom/2, concat_atom/3, atomic_concat/3, string_to_atom/2, string_to_list/2, substring/4, sformat/2,
    sformat/3, write_ln/1, merge/3, merge_set/3, checklist/2, proper_list/1, require/1, expects_dialect/1, set_prolog_stack/2
]).
:- meta_predicate checklist(1, +), require(:).

%! concat(?Start, ?End, ?Whole): An older name for atom_concat/3.
concat(Start, End, Whole) :- atom_concat(Start, End, Whole).

%! concat_atom(+Parts, -Atom): An older name for atomic_list_concat/2.
concat_atom(Parts, Atom) :- atomic_list_concat(Parts, Atom).

%! concat_atom(?Parts, +Separator, ?Atom): An older name for atomic_list_concat/3.
concat_atom(Parts, Separator, Atom) :- atomic_list_concat(Parts, Separator, Atom).

%! string_to_atom(?String, ?Atom): As atom_string/2, with the arguments the other way round.
string_to_atom(String, Atom) :- atom_string(Atom, String).

%! string_to_list(?String, ?Codes): An older name for string_codes/2.
string_to_list(String, Codes) :- string_codes(String, Codes).

%! atomic_concat(+Start, +End, -Atom): Atom is the text of one and then of the other.
atomic_concat(Start, End, Atom) :- atomic_list_concat([Start, End], Own), Atom = Own.

%! substring(+Text, +Start, +Length, -String): As sub_string/5, but Start counts from 1.
substring(Text, Start, Length, String) :- Before is Start - 1, sub_string(Text, Before, Length, _, String).

%! sformat(-String, +Format): String is what format/1 writes.
sformat(String, Format) :- format(string(String), Format, []).

%! sformat(-String, +Format, +Arguments): String is what format/2 writes.
sformat(String, Format, Arguments) :- format(string(String), Format, Arguments).

%! write_ln(@Term): An older name for writeln/1.
write_ln(Term) :- writeln(Term).

%! merge(+Sorted, +Others, -Merged): Merged has all the elements of two sorted lists, in order.
merge(Sorted, Others, Merged) :-
    (   Sorted = [A|As], Others = [B|Bs]
    ->  ( A @=< B -> Merged = [A|Rest], merge(As, Others, Rest) ; Merged = [B|Rest], merge(Sorted, Bs, Rest) )
    ;   append(Sorted, Others, Merged)
    ).

%! merge_set(+Set, +Other, -Union): An older name for ord_union/3.
merge_set(Set, Other, Union) :- ord_union(Set, Other, Union).

%! checklist(:Goal, +List): An older name for maplist/2.
checklist(Goal, List) :- maplist(Goal, List).

%! proper_list(@Term): An older name for is_list/1.
proper_list(Term) :- is_list(Term).

%! require(:Indicators): Raises an error unless each predicate is defined or in the library.
require(Qualified) :-
    strip_module(Qualified, Module, Written),
    ( is_list(Written) -> Indicators = Written ; comma_list(Written, Indicators) ),
    forall(( member(Indicator, Indicators), pi_head(Indicator, Head), \+ predicate_property(Module:Head, defined) ),
           existence_error(procedure, Indicator)).

%! expects_dialect(+Dialect): Warns unless Dialect is `swi` or `iso`, since no other is emulated.
expects_dialect(Dialect) :-
    must_be(atom, Dialect),
    (   memberchk(Dialect, [swi, iso]) -> true
    ;   print_message(warning, format('pegboard does not emulate the dialect ~q, and follows SWI-Prolog', [Dialect]))
    ).

%! set_prolog_stack(+Stack, +Setting): `limit(Bytes)` sets the flag `stack_limit`, which is for all stacks. They tune themselves, so `min_free`, `low`, `factor` and `spare` change nothing.
set_prolog_stack(Stack, Setting) :-
    must_be(oneof([local, global, trail, argument]), Stack),
    must_be(compound, Setting),
    (   Setting = limit(Size) -> Bytes is integer(Size), set_prolog_flag(stack_limit, Bytes)
    ;   Setting =.. [Name, _], memberchk(Name, [min_free, low, factor, spare]) -> true
    ;   domain_error(stack_setting, Setting)
    ).
