% call_with_depth_limit/3 beside cleanup handlers, tables, det, state and changes to the program.
:- table reach/1.
:- det(sure/1).
:- dynamic changing/0.
:- mode bump(inout(integer), in(integer)).

count(0) :- !.
count(N) :- M is N - 1, count(M).
loop :- loop.
'$own' :- '$own'.
reach(0).
reach(N) :- reach(M), M < 5, count(20), N is M + 1.
sure(0) :- !.
sure(N) :- M is N - 1, sure(M).
bump(_, 0) :- !.
bump(X, N) :- X := X + 1, M is N - 1, bump(X, M).
bumped(N, Total) :- X = 0, bump(X, N), Total = X.
summed(Total) :- S = 0, for(I, 1, 100, S := S + I), Total = S.
changing.

try(Goal, Limit) :-
    once(call_with_depth_limit(Goal, Limit, Result)),
    \+ \+ ( numbervars(Goal, 0, _), format("~p: ~w~n", [Goal, Result]) ).

cost(Cost) :- statistics(inferences, Before), call(( count(10), once(count(5)) )), statistics(inferences, After), Cost is After - Before.

main :-
    cost(_), cost(Plain),
    try(setup_call_cleanup(true, loop, ( count(20), writeln(cleaned) )), 3),
    catch(try(call_cleanup(( member(_, [a, b]), throw(ball) ), ( count(20), writeln(cleaned) )), 5), ball, count(20)),
    try(with_output_to(string(_), loop), 3),
    try(reach(1), 3), findall(N, reach(N), All), msort(All, Sorted), writeln(Sorted),
    try(sure(3), 10), try(bumped(3, _), 10), try(bumped(30, _), 10), try(summed(_), 10), try('$own', 10),
    try(changing, 10), try(( retract(changing), assertz(( changing :- loop )), changing ), 10),
    try(consult_text, 10),
    % A last call takes no memory.
    set_prolog_flag(stack_limit, 1_000_000),
    try(count(20_000), 1_000_000),
    cost(Again), ( Again == Plain -> writeln(as_before) ; writeln(Plain-Again) ).

consult_text :- open_string("loaded :- count(3).", Stream), load_files(text, [stream(Stream)]), loaded.
