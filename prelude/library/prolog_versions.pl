% Checking versions. That of Prolog is the one of SWI-Prolog which pegboard follows.
:- module(prolog_versions, [require_prolog_version/2, require_version/3, cmp_versions/3]).

%! require_prolog_version(+Version, +Features): Raises an error unless the flag `version` is at least Version, and each of Features is there: `rational`, `library(Name)` or a flag. `warning(Feature)` only warns.
require_prolog_version(Version, Features) :-
    current_prolog_flag(version_data, swi(Major, Minor, Patch, _)),
    atomic_list_concat([Major, Minor, Patch], '.', Own),
    require_version('SWI-Prolog', Own, Version),
    must_be(list(callable), Features),
    maplist(require_feature, Features).

require_feature(warning(Feature)) :- !, catch(require_feature(Feature), Error, print_message(warning, Error)).
require_feature(Feature) :- ( has_feature(Feature) -> true ; existence_error(prolog_feature, Feature) ).

has_feature(rational) :- !.
has_feature(library(Name)) :- !, exists_source(library(Name)).
has_feature(Feature) :-
    ( Feature =.. [Flag, Value] -> true ; Flag = Feature, Value = true ),
    catch(current_prolog_flag(Flag, Value), error(domain_error(_, _), _), fail).

%! require_version(+Component, +Own, +Wanted): Raises an error unless the version Own is at least Wanted, or compares as in `>=(Version)`.
require_version(Component, Own, Wanted) :-
    ( compound(Wanted), Wanted =.. [Comparison, Version] -> true ; Comparison = (>=), Version = Wanted ),
    ( cmp_versions(Comparison, Own, Version) -> true ; throw(error(version_error(Component, Own, Wanted), _)) ).

%! cmp_versions(?Comparison, +Version, +Other): Versions such as `"9.1.2"` compare so, as far as both have numbers.
cmp_versions(Comparison, Version, Other) :-
    numbers(Version, Left), numbers(Other, Right),
    order(Left, Right, Order),
    (   var(Comparison) -> Comparison = Order
    ;   must_be(oneof([<, =<, =, >=, >, <>]), Comparison), sub_atom(Comparison, _, _, _, Order) -> true
    ).

numbers(Version, Numbers) :-
    split_string(Version, "-", "", [Release|_]),
    split_string(Release, ".", "", Parts),
    ( maplist(number_string, Numbers, Parts) -> true ; type_error(version, Version) ).

order(Left, Right, Order) :-
    (   Left = [A|As], Right = [B|Bs] -> ( A =:= B -> order(As, Bs, Order) ; compare(Order, A, B) )
    ;   Order = (=)
    ).
