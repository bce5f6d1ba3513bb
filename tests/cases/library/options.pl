% An option has its effect or is refused, and nothing is dropped without a word.
:- use_module(library(dcg/basics)).

signed(N, N).
signed(N, M) :- M is -N.

case(( list_to_rbtree([x-1, y-2], T), rb_map(T, signed, M), rb_visit(M, L) ), L).
case(( list_to_rbtree([x-1], T), rb_map(T, between(0, 1)), rb_map(T, [_]>>member(_, [a, b])) ), yes).
case(( list_to_rbtree([x-1], T), rb_partial_map(T, [x, z], signed, M) ), M).
case(( list_to_rbtree([a-2, b-3, a-1, a-2], T), rb_visit(T, L) ), L).
case(ord_list_to_rbtree([b-1, a-2], T), T).
case(( member(Text, [`1ex`, `1.5e+x`, `1e2x`, `1x`]), phrase(number(N), Text, _) ), N).
case(reduced(X, member(X, [a, a, b, c, d, a, d]), [size_limit(2)]), X).
case(reduced(member(X, [a, b, a])), X).
case(reduced(_, true, [size_limit(many)]), yes).
case(( member(L, [["end", ""], ["end"], ["", "end"]]), string_lines("end\n", L) ), L).
case(( member(S, ["  up\n\tdown", " \ta\n  b", "  a\n \n    b\n", "  a\r\n\r\n  b\r\n", "  "]), dedent_lines(S, R, []) ), R).
case(( member(S, ["  up\n\tdown", "        a\n\tb", "  a\n  \tb"]), dedent_lines(S, R, [tab(4)]) ), R).
case(dedent_lines("..a\n...b", R, [chars(['.'])]), R).
case(dedent_lines("a", R, [tab(wide)]), R).
case(indent_lines("> ", "a\r\n\r\nb", R), R).
case(term_string(f('A b'), S, [quoted(false)]), S).
case(( member(Flag, [true, false]), wildcard_match("A*", abc, [case_sensitive(Flag)]) ), Flag).
case(wildcard_match('*a*a*a*a*a*a*a*a*a*a*a*a*a*a*b', aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa), yes).
case(debug(topic > 'log.txt'), yes).
case(set_test_options([load(never)]), yes).
case(run_tests(all, [timeout(soon)]), yes).
case(( member(T, ['2020-02-31', '2021-W53-1', '2021-366', '2020-3-4', '2020-03', '2020-W53-7', '2020064', '2020-03-04T10:00[Asia/Tokyo]']),
       parse_time(T, S), stamp_date_time(S, D, 0), format_time(atom(A), '%F', D) ), T=A).
case(( stamp_date_time(1.0e12, D, 'UTC'), format_time(atom(A), '%F %a %y %C %G %s %Z', D) ), A).
case(format_time(atom(A), '%-d %_m %^b %0f %3f %Z', date(2020, 1, 2, 3, 4, 5.9999, -3600, -, -)), A).
case(( X is nan, stamp_date_time(X, D, 0) ), D).

main :-
    forall(case(Goal, Shown), ( catch(findall(Shown, Goal, Outcome), error(Outcome, _), true), writeq(Outcome), nl )).
