% Grammar rules that take grammar rules.
:- module(dcg_high_order, [sequence//2, sequence//3, sequence//5, optional//2, foreach//2, foreach//3]).
:- meta_predicate
    sequence(3, ?, ?, ?), sequence(3, //, ?, ?, ?), sequence(//, 3, //, //, ?, ?, ?),
    optional(//, //, ?, ?), foreach(0, //, ?, ?), foreach(0, //, //, ?, ?).

%! sequence(:Element, ?List)//: call(Element, X) for each X of List, the longest List first.
sequence(Element, List) --> repeated(List, Element).

repeated([X|Xs], Element) --> call(Element, X), repeated(Xs, Element).
repeated([], _) --> [].

%! sequence(:Element, :Separator, ?List)//: As sequence//2, with Separator between the elements. An element must follow each Separator.
sequence(Element, Separator, List) -->
    ( { List = [X|Xs] }, element(Element, Separator, X, Xs, More) *-> later(More, Element, Separator, Xs) ; { List = [] } ).

later(false, _, _, []) --> [].
later(true, Element, Separator, [X|Xs]) --> element(Element, Separator, X, Xs, More), later(More, Element, Separator, Xs).

% A separator commits to the element before it.
element(Element, Separator, X, Later, More) -->
    call(Element, X),
    ( { Later \== [] }, phrase(Separator) -> !, { More = true } ; { More = false } ).

%! sequence(:Start, :Element, :Separator, :End, ?List)//: The first match of Start, sequence//3 and End.
sequence(Start, Element, Separator, End, List) -->
    phrase(Start), sequence(Element, Separator, List), phrase(End), !.

%! optional(:Match, :Default)//: The first match of Match, or else Default.
optional(Match, Default) --> ( phrase(Match) -> [] ; phrase(Default) ).

%! foreach(:Generator, :Element)//: Element for each solution of Generator.
foreach(Generator, Element) --> foreach(Generator, Element, []).

%! foreach(:Generator, :Element, :Separator)//: As foreach//2, with Separator between the elements.
foreach(Generator, Element, Separator) -->
    {   term_variables(Generator, Own), term_variables(Own-Element, All), append(Own, Shared, All),
        findall(Shared-Element, Generator, Instances)
    },
    sequence(instance(Shared), Separator, Instances).

instance(Shared, Shared-Element) --> phrase(Element).
