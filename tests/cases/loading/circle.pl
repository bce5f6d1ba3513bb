% A module may import one predicate by two ways while both are still loading, but not two of one name.
put(File, Text) :- open(File, write, Out), write(Out, Text), close(Out).

user:message_hook(error(Formal, _), error, _) :- print(Formal), nl.

main :-
    put('front.pl', ':- module(front, [p/1, q/1]). :- reexport(back, [p/1]). q(front).'),
    put('back.pl', ':- module(back, [p/1, q/1]). :- use_module(client). p(1). q(back).'),
    put('client.pl', ':- module(client, []). :- use_module(front). :- use_module(back).'),
    use_module(front),
    client:p(X), print(X), nl.

% needs files
