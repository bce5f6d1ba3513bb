% Each module has its own operators, quotes and flag `unknown`, over those of user.
:- op(200, xfx, common).

load(Name, Text) :- open_string(Text, In), load_files(Name, [stream(In)]), close(In).

show(Goal) :- catch(findall(Goal, Goal, Result), error(Result, _), true), print(Result), nl.

main :-
    load(rules, ":- module(rules, [op(700, xfx, gives)]).
                 :- op(700, xfx, needs), op(500, xfy, -), op(0, xfx, common), op(200, xfx, user:shared).
                 :- set_prolog_flag(double_quotes, codes), set_prolog_flag(back_quotes, atom), set_prolog_flag(unknown, fail).
                 :- user:load(calc, ':- module(calc, []). v(X, \"a\", `b`, 1 common 2) :- X is 10-3-2.').
                 :- term_to_atom(T, 'a needs b'), assertz(read_here(T)).
                 v(X, \"a\") :- X is 10-3-2.
                 lacking :- nothing."),
    show(calc:v(_, _, _, _)), show(rules:v(_, _)), show(rules:read_here(_)),
    forall(member(Name, [needs, gives, shared, common, rules:needs, rules:shared, rules:common, calc:needs]),
           show(current_op(_, _, Name))),
    write_term(needs(common(a, b), c), [module(rules)]), nl,
    show(term_string(_, "tea needs water", [module(rules)])),
    show(term_string(_, "tea needs water")),
    show(rules:lacking), show(nothing), show(current_prolog_flag(rules:unknown, _)),
    op(200, xfy, calc:[with]), show(current_op(_, _, calc:with)), show(current_op(_, _, with)).
