% What a program can learn about itself.

:- include('../drivers/goals').

case(current_predicate(colour/1)).
case(setof(N, current_predicate(colour/N), _)).
case(current_predicate(colour/3)).
case(current_predicate(missing/_)).
case(current_predicate(colour)).
case(current_predicate(colour/a)).
case((assertz(added(1)), current_predicate(added/_))).
case(\+ \+ (statistics(inferences, A), colour(_), statistics(inferences, B), B > A)).
case(\+ \+ (statistics(runtime, [A, _]), statistics(runtime, [B, Lap]), Lap =:= B - A)).
case(\+ \+ (statistics(cputime, T), float(T))).
case(statistics(nothing, _)).

colour(red).
colour(red, warm).
