% Shows the name of each case with all its answers, or with what it raised.
main :- forall(case(Name, Template, Goal), show(Name, Template, Goal)).

show(Name, Template, Goal) :-
    write(Name), write(": "),
    catch(findall(Template, Goal, Answers), Ball, caught(Ball, Answers)),
    \+ \+ ( numbervars(Answers, 0, _), writeq(Answers) ), nl.

caught(error(Formal, _), raised(Formal)) :- !.
caught(Ball, raised(Ball)).
