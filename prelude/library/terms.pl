% Mapping, folding and comparing terms.
:- module(terms, [
    mapargs/3, mapsubterms/3, mapsubterms_var/3, foldsubterms/4, foldsubterms/5,
    same_functor/2, same_functor/3, same_functor/4, subsumes/2, subsumes_chk/2, variant/2
]).
:- meta_predicate
    mapargs(2, ?, ?), mapsubterms(2, ?, ?), mapsubterms_var(2, ?, ?),
    foldsubterms(3, +, +, -), foldsubterms(4, +, ?, +, -).

%! mapargs(:Goal, ?A, ?B): A and B have the same name and arity, and Goal holds for each pair of arguments.
mapargs(Goal, A, B) :-
    same_functor(A, B),
    A =.. [_|As], B =.. [_|Bs],
    maplist(Goal, As, Bs).

%! mapsubterms(:Goal, +Term, -Mapped): Mapped is Term with each outermost subterm for which call(Goal, Old, New) succeeds replaced. It skips variables.
mapsubterms(Goal, Term, Mapped) :- mapsubterms_var(map_bound(Goal), Term, Mapped).

map_bound(Goal, Old, New) :- nonvar(Old), call(Goal, Old, New).

%! mapsubterms_var(:Goal, +Term, -Mapped): As mapsubterms/3, but tries Goal on variables too.
mapsubterms_var(Goal, Term, Mapped) :- rewrite(stateless(Goal), Term, Mapped, none, _).

stateless(Goal, Old, New, State, State) :- call(Goal, Old, New).

%! foldsubterms(:Goal, +Term, +Start, -End): As foldl/4, over the outermost bound subterms of Term for which Goal succeeds.
foldsubterms(Goal, Term, Start, End) :- foldsubterms(unchanged(Goal), Term, _, Start, End).

unchanged(Goal, Term, Term, Before, After) :- call(Goal, Term, Before, After).

%! foldsubterms(:Goal, +Term, -Mapped, +Start, -End): Both maps and folds subterms, by call(Goal, Old, New, Before, After).
foldsubterms(Goal, Term, Mapped, Start, End) :- rewrite(fold_bound(Goal), Term, Mapped, Start, End).

fold_bound(Goal, Old, New, Before, After) :- nonvar(Old), call(Goal, Old, New, Before, After).

% The subterms of a list are its elements, and not its tails.
rewrite(Goal, Term, Mapped, Start, End) :-
    (   call(Goal, Term, New, Start, Next)
    ->  Mapped = New, End = Next
    ;   is_list(Term)
    ->  foldl(rewrite(Goal), Term, Mapped, Start, End)
    ;   compound(Term)
    ->  same_functor(Term, Mapped),
        Term =.. [_|Olds], Mapped =.. [_|News],
        foldl(rewrite(Goal), Olds, News, Start, End)
    ;   Mapped = Term, End = Start
    ).

%! same_functor(?A, ?B): A and B have the same name and arity.
same_functor(A, B) :- same_functor(A, B, _, _).

%! same_functor(?A, ?B, ?Arity): A and B have the same name, and Arity.
same_functor(A, B, Arity) :- same_functor(A, B, _, Arity).

%! same_functor(?A, ?B, ?Name, ?Arity): A and B both have Name and Arity.
same_functor(A, B, Name, Arity) :-
    (   var(A)
    ->  functor(B, Name, Arity), functor(A, Name, Arity)
    ;   functor(A, Name, Arity), functor(B, Name, Arity)
    ).

%! subsumes(?General, @Specific): Unifies General with Specific, which must be an instance of it.
subsumes(General, Specific) :- subsumes_term(General, Specific), General = Specific.

%! subsumes_chk(@General, @Specific): An older name for subsumes_term/2.
subsumes_chk(General, Specific) :- subsumes_term(General, Specific).

%! variant(@A, @B): An older name for (=@=)/2.
variant(A, B) :- A =@= B.
