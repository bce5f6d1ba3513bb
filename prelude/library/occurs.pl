% Finding and counting subterms.
:- module(occurs, [
    sub_term/2, contains_term/2, free_of_term/2, occurrences_of_term/3,
    sub_var/2, contains_var/2, free_of_var/2, occurrences_of_var/3
]).

%! sub_term(?Part, @Term): Part is Term or a term within it, from the outside in and from left to right.
sub_term(Part, Term) :-
    (   compound(Term)
    ->  ( Part = Term ; functor(Term, _, Arity), between(1, Arity, N), arg(N, Term, Argument), sub_term(Part, Argument) )
    ;   Part = Term
    ).

%! contains_term(?Part, @Term): Part unifies with a subterm of Term; only the first is tried.
contains_term(Part, Term) :- sub_term(Part, Term), !.

%! free_of_term(@Part, @Term): No subterm of Term unifies with Part.
free_of_term(Part, Term) :- \+ sub_term(Part, Term).

%! occurrences_of_term(@Part, @Term, -Count): Count subterms of Term unify with Part.
occurrences_of_term(Part, Term, Count) :- aggregate_all(count, sub_term(Part, Term), Count).

%! sub_var(@Part, @Term): Succeeds once for each subterm of Term that is identical to Part.
sub_var(Part, Term) :- sub_term(Found, Term), Found == Part.

%! contains_var(@Part, @Term): A subterm of Term is identical to Part.
contains_var(Part, Term) :- sub_var(Part, Term), !.

%! free_of_var(@Part, @Term): No subterm of Term is identical to Part.
free_of_var(Part, Term) :- \+ sub_var(Part, Term).

%! occurrences_of_var(@Part, @Term, -Count): Count subterms of Term are identical to Part.
occurrences_of_var(Part, Term, Count) :- aggregate_all(count, sub_var(Part, Term), Count).
