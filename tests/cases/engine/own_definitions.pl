% A program's own definitions win, and the library keeps its own.

:- include('../drivers/named_goals').

case(library_predicate, X, append(a, b, X)).
case(library_keeps_its_own, X, append([[a], [b]], X)).
case(builtin, X, succ(1, X)).
case(compiled_in_line, x, ignore(fail)).
case(machine_keeps_its_own, N, arg(N, f(a, b), _)).
case(standard_is_kept, x, assertz(atom_length(_, _))).
case(first_load, X, (load("v(1). v(2). w(1)."), v(X))).
case(load_while_running, X, (v(X), load("v(3)."), garbage_collect)).
case(after_load, X, v(X)).
case(dropped_by_load, X, w(X)).

append(A, B, own(A, B)).
succ(_, own).
ignore(_) :- write('own ').
between(_, _, own).

load(Text) :- open('again.pl', write, Out), write(Out, Text), nl(Out), close(Out), consult('again.pl').

% needs files
