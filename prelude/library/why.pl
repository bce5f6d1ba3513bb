% Proofs, and the reasons why there is none: as a drawing, and as a term.
:- module(why, [why/1, why/2, '$explanation'/2]).
:- meta_predicate why(0), why(0, -), '$explanation'(0, -).

most_lines(200).

%! why(:Goal): Runs Goal, and draws the proof of each solution. If there is none, shows where each clause stopped.
why(Goal) :- '$prove'(Goal, Holds, Nodes), '$with_findings'(Findings, draw(Findings, Nodes)), Holds == true.

%! why(:Goal, -Why): Why is `proof(Goal, Place, Steps)` for each solution, or else one `failure(Goal, Place, Steps)`. Place is `File:Line` or `none`.
why(Module:Goal, Why) :-
    '$prove'(Module:Goal, Holds, Nodes),
    '$with_findings'(Findings, ( empty_assoc(Shared), steps(Nodes, Findings, none, Steps, [], Shared, _) )),
    ( Holds == true -> Name = proof ; Name = failure ),
    (   Steps = [Only], \+ '$is_seen_through'(Module, Goal), Goal \= _:_, \+ functor(Goal, call, _),
        Only =.. [Own, _, Place, Below]
    ->  Why =.. [Own, Goal, Place, Below]
    ;   Why =.. [Name, Goal, none, Steps]
    ).

% '$explanation'(:Goal, -Why): The same, for the first solution that is true.
'$explanation'(Module:Goal, Why) :-
    ( call_delays(why(Module:Goal, Found), true) -> Why = Found ; Why = undefined(Goal, none, []) ).

% As a term

% Each node gives a step, unless it only remarks on the drawing. Parent is the goal that a clause was tried for. The steps
% for tabled calls are kept in an assoc, so that all their uses share one term.
steps([], _, _, Steps, Steps, Shared, Shared).
steps([Node|Nodes], Findings, Parent, Steps, Rest, Shared0, Shared) :-
    (   \+ table_key(Node, _) -> step(Node, Findings, Parent, Steps, Others, Shared0, Shared1)
    ;   table_key(Node, Key),
        (   get_assoc(Key, Shared0, Known) -> Shared1 = Shared0, arg(1, Node, Goal), for_goal(Known, Goal, Step)
        ;   step(Node, Findings, Parent, [Step], [], Shared0, Below), put_assoc(Key, Below, Step, Shared1)
        ),
        Steps = [Step|Others]
    ),
    steps(Nodes, Findings, Parent, Others, Rest, Shared1, Shared).

table_key(Node, Key) :-
    ( Node = proof(_, Source, _) -> Source = tabled(_, _, _) ; Node = failed(_, Source), Source = tabled(_) ),
    copy_term(Source, Key), numbervars(Key, 0, _, [functor_name('$variable')]).

for_goal(Known, Goal, Step) :-
    Known =.. [Name, Own, Place, Steps], plain(Goal, Plain),
    ( Own == Plain -> Step = Known ; Step =.. [Name, Plain, Place, Steps] ).

step(Node, Findings, Parent, Steps, Rest, Shared0, Shared) :-
    '$open_node'(Findings, Node, Line, Children),
    (   heading(Line, Parent, Name, Shown, Reference)
    ->  plain(Shown, Goal),
        steps(Children, Findings, Goal, Below, [], Shared0, Shared),
        (   Line = fails(_), Below = [Only], memberchk(_-_, Children) -> Step = Only
        ;   ( Reference \== none, '$clause_origin'(Reference, File, Number) -> Place = File:Number ; Place = none ),
            Step =.. [Name, Goal, Place, Below]
        ),
        Steps = [Step|Rest]
    ;   steps(Children, Findings, Parent, Steps, Rest, Shared0, Shared)
    ).

heading(proved(Goal, Reference), _, proof, Goal, Reference).
heading(holds(Goal), _, proof, Goal, none).
heading(undefined(Goal), _, undefined, Goal, none).
heading(fails(Goal), _, failure, Goal, none).
heading(clause(Reference, Outcome), Goal, failure, Goal, Reference) :- ( Outcome = stopped(_) -> true ; Outcome == none ).

% A goal that uses state is given as the text that it was written in.
plain(Goal, Plain) :- ( nonvar(Goal), Goal = '$written'(label(Text, _, _), _) -> Plain = Text ; Plain = Goal ).

% As a drawing

draw(Findings, Nodes) :-
    format('~N'),
    most_lines(Most),
    foldl(draw(Findings, '', ''), Nodes, Most, Left),
    ( Left < 0 -> format('... and more: only the first ~d lines are shown~n', [Most]) ; true ).

draw(Findings, Lead, Indent, Node, Lines0, Lines) :-
    (   Lines0 =< 0 -> Lines = -1
    ;   '$open_node'(Findings, Node, Line, Children),
        write(Lead), line(Line), nl,
        Lines1 is Lines0 - 1,
        draw_children(Children, Findings, Indent, Lines1, Lines)
    ).

draw_children([], _, _, Lines, Lines).
draw_children([Child|Children], Findings, Indent, Lines0, Lines) :-
    ( Children == [] -> Branch = '└─ ', Stem = '   ' ; Branch = '├─ ', Stem = '│  ' ),
    atom_concat(Indent, Branch, Lead),
    atom_concat(Indent, Stem, Deeper),
    draw(Findings, Lead, Deeper, Child, Lines0, Lines1),
    draw_children(Children, Findings, Indent, Lines1, Lines).

show(Goal, Verb) :- current_output(Out), '$show_goal'(Out, Goal, Verb).

line(proved(Goal, Reference)) :-
    show(Goal, ''), ( Reference == none -> true ; '$place'(Reference, Place), format('  % ~w', [Place]) ).
line(undefined(Goal)) :- show(Goal, ' is undefined').
line(holds(Goal)) :- show(Goal, ' holds').
line(fails(Goal)) :- show(Goal, ' fails').
line(skipping) :- write('more calls lead to').
line(clause(Reference, Outcome)) :- '$place'(Reference, Place), format('~w ', [Place]), outcome(Outcome).
line(says(Format, Arguments)) :- format(Format, Arguments).

outcome(untried) :- write('is not tried, because of a cut').
outcome(none) :- write('fails').
outcome(unmatched(Head)) :- write('does not match: '), show(Head, '').
outcome(stopped(Position/Count)) :- format('stops at goal ~d of ~d', [Position, Count]).
