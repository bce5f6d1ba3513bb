% The depths that call_with_depth_limit/3 reports, which are those of SWI-Prolog.
:- dynamic stored/1.

fact(1).
two(1).
two(2).
rule :- fact(_).
tests(X) :- X = 1, X == 1, integer(X), !.
compares(X) :- X > 0.
count(0) :- !.
count(N) :- M is N - 1, count(M).
nat(z).
nat(s(X)) :- nat(X).
stored(1).
stored(X) :- fact(X).
loop :- loop.
raises :- throw(ball).
in_once :- once(rule).
in_catch :- catch(( fact(_), rule ), _, true).
in_forall :- forall(two(_), rule).
in_negation :- \+ fact(2).
in_call(Goal) :- call(Goal, _).
in_condition(X) :- ( X > 0 -> true ; rule ).
nested(Result) :- call_with_depth_limit(count(6), 20, Result).

try(Goal, Limit) :-
    catch(findall(Result, limit(5, call_with_depth_limit(Goal, Limit, Result)), All), Ball, true),
    ( var(Ball) -> true ; Ball = error(All, _) -> true ; All = Ball ),
    \+ \+ ( numbervars(Goal, 0, _), format("~p within ~w: ~p~n", [Goal, Limit, All]) ).

main :-
    forall(member(Goal, [true, fail, two(_), rule, tests(_), compares(1), count(3), nat(_), stored(_), loop, raises,
                         in_once, in_catch, in_forall, in_negation, in_call(fact), in_condition(1), nested(_),
                         ( _ = 1, _ = 2 ), ( fact(_) ; rule ), ( true ; loop ), ( loop ; true ), \+ loop, ( rule, ! ),
                         ( two(X), ( X == 1 -> count(3) ; true ) ), once(rule), ignore(rule), call(rule), user:rule,
                         catch(raises, _, rule), findall(x, loop, _), setup_call_cleanup(true, rule, true),
                         between(1, 3, _), member(_, [a, b, c]), append(_, _, [a, b]), maplist(fact, [1, 1, 1]),
                         ( member(_, _), fail ), setof(x, loop, _), bagof(x, loop, _), maplist(call, [loop]),
                         aggregate_all(count, loop, _), ( freeze(Y, loop), Y = 1 )]),
           try(Goal, 10)),
    forall(( member(Goal, [true, rule, nat(_)]), member(Limit, [0, 1, 2]) ), try(Goal, Limit)),
    forall(member(Limit, [-1, a]), try(true, Limit)),
    try(nested(_), 2),
    call_with_depth_limit(nested(Inner), 3, Outer), writeln(Inner-Outer),
    call_cleanup(call_with_depth_limit(rule, 3, _), writeln(no_choice_is_left)),
    % The bound holds only inside, also after backtracking into the goal and after an exception.
    forall(( call_with_depth_limit(nat(_), 2, Result), count(20) ), writeln(Result)),
    catch(call_with_depth_limit(raises, 2, _), ball, count(20)).
