% scale: an endless space ends at the memory limit.
up(up, Here, Next) :- Next is Here + 1.

main :-
    set_prolog_flag(stack_limit, 16_000_000),
    catch(shortest_plan(up, ==(-1), 0, _), error(Error, _), true), print(Error), nl.
