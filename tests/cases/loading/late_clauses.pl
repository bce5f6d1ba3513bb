% A running clause sees what another file adds to a multifile predicate, even one of a single clause.
:- multifile hook/1.
hook(own).

:- prolog_load_context(directory, Folder), atom_concat(Folder, '/late_clauses.prolog', File), assertz(plugin(File)).

load_plugins :- plugin(File), consult(File), fail.
load_plugins.

main :- load_plugins, findall(Name, hook(Name), Names), writeln(Names).

% needs files
