% Telling whoever listens that something has happened.
:- module(broadcast, [listen/2, listen/3, unlisten/1, unlisten/2, unlisten/3, listening/3, broadcast/1, broadcast_request/1]).
:- meta_predicate listen(?, 0), listen(?, ?, 0), unlisten(?, ?, :).
:- dynamic listener/3.

%! listen(?Event, :Goal): Goal runs at each broadcast that unifies with Event. The listener is the calling module.
listen(Event, Goal) :- strip_module(Goal, Module, _), listen(Module, Event, Goal).

%! listen(?Listener, ?Event, :Goal): The same, with a name for unlisten/1.
listen(Listener, Event, Goal) :-
    (   listener(Own, Who, Action), listener(Own, Who, Action) =@= listener(Event, Listener, Goal) -> true
    ;   asserta(listener(Event, Listener, Goal))
    ).

%! unlisten(?Listener): Removes all that Listener listens for.
unlisten(Listener) :- retractall(listener(_, Listener, _)).

%! unlisten(?Listener, ?Event): Removes what Listener does at Event.
unlisten(Listener, Event) :- retractall(listener(Event, Listener, _)).

%! unlisten(?Listener, ?Event, :Goal): Removes one such goal.
unlisten(Listener, Event, Goal) :- retractall(listener(Event, Listener, Goal)).

%! listening(?Listener, ?Event, ?Goal): Listener runs Goal at Event.
listening(Listener, Event, Goal) :- listener(Event, Listener, Goal).

%! broadcast(+Event): Runs the goals of all who listen for Event, for their effects.
broadcast(Event) :- forall(broadcast_request(Event), true).

%! broadcast_request(?Event): A goal that listens for Event succeeds.
broadcast_request(Event) :- listener(Event, _, Goal), call(Goal).
