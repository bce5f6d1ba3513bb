% Records, arithmetic functions, transparent predicates and typed options, which a file declares.
:- include('../drivers/named_goals').
:- use_module(library(record)).

:- record point(x:integer = 0, y:integer = 0), label(text, at:point).

:- arithmetic_function(twice/1).
:- arithmetic_function(dozen/0).
twice(X, Y) :- Y is 2 * X.
dozen(12).

sums(A, B) :- A is 1 + twice(twice(1 + 2)), ( twice(dozen) > 23 -> B = more ; B = less ).

:- module_transparent(tool:here/1), module_transparent(tool:each/2).
tool:(here(Module) :- context_module(Module)).
tool:(each(_, []) :- !).
tool:(each(Goal, [X|Xs]) :- own(X), call(Goal, X), each(Goal, Xs)).
tool:own(_).
client:local(1).
:- import(tool:here/1).

opt_type(v, verbose, boolean).
opt_type(verbose, verbose, boolean).
opt_type(n, count, nonneg).
opt_type(out_file, out, atom).

:- table reach/1.
reach(1).

case(default, P, default_point(P)).
case(made, P-Rest, make_point([y(2), z(3)], P, Rest)).
case(fields, X-Q, ( make_point([], P), set_x_of_point(5, P, Q), point_x(Q, X) )).
case(in_place, P, ( default_point(P), set_y_of_point(1, P), ( nb_set_x_of_point(2, P), fail ; true ) )).
case(typed, P, make_point([x(a)], P)).
case(nested, L, make_label([at(point(1, a))], L)).
case(tested, P, ( member(P, [point(1, 2), point(1, a), _, other]), is_point(P) )).
case(data, F-V, point_data(F, point(1, 2), V)).
case(functions, A-B, sums(A, B)).
case(evaluated_later, X, arithmetic_expression_value(twice(dozen) + 1, X)).
case(context, M, ( here(M) ; tool:here(M) ; @(tool:here(M), client) )).
case(goal_of_the_caller, L, @(tool:each(local, [L]), client)).
case(options, P-O, argv_options([a, '-vn3', '--no-verbose', '--out-file', f, b, '--', '-v'], P, O)).
case(bad_option, O, argv_options(['-n', many], _, O, [on_error(error)])).
case(unknown_option, O, argv_options(['--colour'], _, O, [on_error(error)])).
case(wrapped_table, S, ( wrap_predicate(reach(_), log, W, ( write(called), W )), with_output_to(string(S), ( reach(_), reach(_) )) )).
case(wrapped_library, yes, wrap_predicate(lists:append(_, _, _), log, W, W)).
case(undo_beside_cleanup, S, with_output_to(string(S), ( once(setup_call_cleanup(true, undo(write(u)), write(c))), write(-), fail ; true ))).
case(undo_on_error, S, with_output_to(string(S), catch(( undo(write(u)), throw(x) ), x, write(c)))).
case(nested_residue, N-M, ( call_residue_vars(( dif(_, a), call_residue_vars(freeze(_, true), A) ), B), length(A, N), length(B, M) )).
case(own_names, L, own_names(L)).
case(layers, L, ugraph_layers([a-[b, c], b-[d], c-[d], d-[], e-[]], L)).
case(version, yes, require_prolog_version("9.1", [rational, library(lists)])).
case(later_version, yes, require_prolog_version("99", [])).

% The library has these names, and they are still the program's to assert.
own_names(L) :-
    retractall(log(_, _)), \+ retract(date(_)), assertz(log(a, b)), assertz(rule(c, d)), assertz(date(e)),
    findall(X, ( log(X, _) ; rule(X, _) ; date(X) ), L).
