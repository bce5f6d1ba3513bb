% No program changes a module of the library, whether that has been loaded or not.
change(M, assertz(M:empty_assoc(mine))).
change(M, assertz(M:fresh)).
change(M, dynamic(M:fresh/0)).
change(M, abolish(M:empty_assoc/1)).
change(M, retract(M:empty_assoc(_))).
change(M, retractall(M:empty_assoc(_))).
change(M, table(M:fresh/0)).
change(M, meta_predicate(M:empty_assoc(0))).
change(M, op(700, xfx, M:t)).
change(M, use_module(M:library(dcg/basics))).
change(M, export(M:fresh/0)).
change(_, assertz('library(gensym)':last_number(n, 7))).
change(_, retractall('library(gensym)':last_number(_, _))).

try_all :-
    forall(( change('library(assoc)', Goal), \+ catch(( Goal, fail ), error(permission_error(_, _, _), _), true) ),
           ( print(allowed(Goal)), nl )).

main :-
    try_all,
    empty_assoc(Empty), gensym(n, First),
    try_all,
    findall(Assoc, empty_assoc(Assoc), All), gensym(n, Second),
    ( All == [Empty] -> print(First-Second) ; print(All) ), nl.
