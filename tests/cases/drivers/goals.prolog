% Shows the first answers of each goal, or its error.
main :- forall(case(Goal), show(Goal)).

show(Goal) :-
    catch(findall(Goal, limit(8, Goal), Outcome), error(Error, _), Outcome = Error),
    ( Outcome = [_|_] -> Shown = Outcome ; Shown = (Goal -> Outcome) ),
    numbervars(Shown, 0, _),
    writeq(Shown), nl.
