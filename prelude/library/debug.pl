% Messages that are turned on by topic, and assertions.
:- module(debug, [debug/1, debug/3, nodebug/1, debugging/1, debugging/2, assertion/1, '$failed_assertions'/1]).
:- meta_predicate debug(+, +, :), assertion(0).
:- dynamic topic/2, failed_assertion/1.

%! debug(+Topic): Turns on the messages of debug/3 whose topics unify with Topic.
debug(Topic) :-
    (   subsumes_term(_ > _, Topic)
    ->  throw(error(domain_error(debug_topic, Topic), context(debug/1, 'messages cannot be sent to a file')))
    ;   turn(Topic, true)
    ).

%! nodebug(+Topic): Turns off the messages of debug/3 whose topics unify with Topic.
nodebug(Topic) :- turn(Topic, false).

turn(Topic, IsOn) :-
    findall(Topic, retract(topic(Topic, _)), Known),
    ( member(Same, Known), Same =@= Topic -> All = Known ; All = [Topic|Known] ),
    forall(member(Each, All), assertz(topic(Each, IsOn))).

%! debugging(?Topic): The messages of Topic are on.
debugging(Topic) :- debugging(Topic, true).

%! debugging(?Topic, ?IsOn): Topic has been turned on, for `true`, or off, for `false`.
debugging(Topic, IsOn) :- ( ground(Topic) -> once(topic(Topic, IsOn)) ; topic(Topic, IsOn) ).

%! debug(+Topic, +Format, :Arguments): Shows a message on user_error, if Topic is on.
debug(Topic, Format, _:Arguments) :-
    ( \+ topic(Topic, true) -> true ; print_message(debug(Topic), format(Format, Arguments)) ).

%! assertion(:Goal): Raises `assertion_failed(Goal)` if Goal fails or raises an error. It binds nothing.
assertion(Goal) :-
    (   \+ catch(Goal, error(Formal, Context), ( print_message(error, error(Formal, Context)), fail ))
    ->  retractall(failed_assertion(_)),
        ( acyclic_term(Goal) -> assertz(failed_assertion(Goal)) ; assertz(failed_assertion('...')) ),
        throw(error(assertion_failed(Goal), _))
    ;   true
    ).

% Takes the latest failure, so that a test fails even if the program has caught it.
'$failed_assertions'(Goals) :- findall(Goal, retract(failed_assertion(Goal)), Goals).
