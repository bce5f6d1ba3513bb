% Help, from the declarations of the built-ins and the comments of the library.
:- module(help, [help/0, help/1, apropos/1]).

%! help: Shows how to use the REPL.
help :- forall(tip(Query, Meaning), format('~w~t~26|~w~n', [Query, Meaning])).

tip('member(X, [a, b]).', 'Ask a query. Press ; for the next answer, a for all, Enter to stop.').
tip('[file].', 'Load file.pl.').
tip('make.', 'Load the files that have changed again.').
tip('[user].', 'Type facts and rules, up to Ctrl-D.').
tip('listing(name).', 'Show the clauses of a predicate.').
tip('help(append).', 'Describe a predicate, by Name or Name/Arity.').
tip('help(mode).', 'Learn about state. So do help(array) and help(for).').
tip('apropos(sort).', 'Find predicates by a word.').
tip('why(Goal).', 'Show why a goal succeeds or fails.').
tip('trace, Goal.', 'Follow a goal step by step.').
tip('time(Goal).', 'Measure a goal.').
tip('halt.', 'Leave, as Ctrl-D does. Ctrl-C stops a query, and Tab completes a name.').

%! help(+What): Describes the predicates that match Name, Name/Arity or Name//Arity, or teaches `mode`, `array` or `for`.
help(What) :-
    indicator(What, Name/Arity),
    (   atom(What), '$lesson'(What, Lesson) -> ( show_all(entry(Name/_, _, _, _)) -> nl ; true ), writeln(Lesson)
    ;   show_all(entry(Name/Arity, _, _, _)) -> true
    ;   nonvar(Arity), entry(Name/_, _, _, _)
    ->  format('There is no ~q, but there is:~n~n', [What]),
        help(Name)
    ;   current_predicate(user:Name/Arity)
    ->  format('~q is defined by the program. `listing(~q).` shows it.~n', [What, What])
    ;   format('There is no help for ~q. `apropos(~q).` searches for the word.~n', [What, Name])
    ).

indicator(What, Name/Arity) :-
    (   var(What) -> instantiation_error(What)
    ;   What = Name/Arity -> true
    ;   What = Name//Written -> must_be(nonneg, Written), Arity is Written + 2
    ;   compound(What) -> functor(What, Name, Arity)
    ;   Name = What
    ),
    must_be(atomic, Name).

entry(Indicator, Head, Help, Topic) :- '$documentation'(Topic, Indicator, Head, Help, _).

show_all(Entry) :-
    findall(Entry, Entry, Found),
    sort(Found, Entries),
    Entries \== [],
    forall(member(entry(_, Head, Help, Topic), Entries),
           (   ( Topic = library(_) -> From = Topic ; From = 'built in' ),
               format('~w  % ~w~n    ~w~n', [Head, From, Help])
           )).

%! apropos(+Word): Lists the built-in and library predicates that have Word in their name or help, in any case.
apropos(Word) :-
    must_be(atomic, Word),
    downcase_atom(Word, Sought),
    findall(Rank-Name/Arity-Help,
            (   entry(Name/Arity, _, Help, _),
                ( mentions(Name, Sought) -> Rank = 1 ; mentions(Help, Sought), Rank = 2 )
            ),
            Found),
    sort(Found, Sorted),
    (   Sorted == [] -> format('No predicate mentions ~w.~n', [Word])
    ;   forall(member(_-Name/Arity-Help, Sorted), format('~q/~d ~t~24|~w~n', [Name, Arity, Help]))
    ).

mentions(Text, Word) :- downcase_atom(Text, Lower), once(sub_atom(Lower, _, _, _, Word)).
