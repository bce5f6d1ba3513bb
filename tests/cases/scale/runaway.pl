% scale: whatever fills the memory, the error can be caught, again and again.
:- dynamic(item/1).

frames(N) :- M is N + 1, frames(M), atom(a).
heap(List) :- heap([a|List]).
choices :- ( true ; true ), choices.
catches :- catch(catches, other, true).
negations :- \+ negations.
bags :- findall(X, ( between(1, 50, X) ; bags ), _).
atoms(N, Atoms) :- atom_concat(name, N, Atom), M is N + 1, atoms(M, [Atom|Atoms]).
integers(N) :- M is N << msb(N), integers(M).
captures :- with_output_to(string(_), captures).
output :- with_output_to(string(_), ( repeat, write('a line that is written without end'), fail )).
facts :- call_cleanup(( repeat, assertz(item(a)), fail ), retractall(item(_))).

main :-
    set_prolog_flag(stack_limit, 4_000_000),
    forall(member(Goal, [frames(0), heap([]), choices, catches, negations, bags, atoms(0, []), integers(3)]),
           ( culprit(Goal, Culprit), culprit(Goal, Culprit), writeln(Culprit) )),
    forall(member(Goal, [captures, output, facts]), ( culprit(Goal, _), culprit(Goal, _), writeln(Goal) )),
    numlist(1, 100000, List), sum_list(List, Sum), writeln(Sum).

culprit(Goal, Culprit) :-
    catch(( Goal, fail ), error(resource_error(memory), context(Culprit, _)), true).
