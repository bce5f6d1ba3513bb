% Each option of load_files/2, and each flag, has its effect or is refused.
put(File, Text) :- open(File, write, Out), write(Out, Text), close(Out).

show(Goal) :- catch(( Goal -> Result = yes ; Result = no ), error(Result, _), true), print(Result), nl.

main :-
    put('plain.pl', ':- writeln(loaded).'),
    show(load_files(plain, [if(changed)])), show(load_files(plain, [if(changed)])),
    put('plain.pl', ':- writeln(changed).'),
    show(load_files(plain, [if(changed)])), show(load_files(plain, [if(not_loaded), must_be_module(true)])),
    show(load_files(missing, [if(exists)])), show(load_files(plain, [if(never)])),
    show(load_files(plain, [module(other)])), show(load_files(plain, [sandboxed(true)])),
    put('inner.pl', ':- module(inner, [p/1, q/1]). p(1). q(2).'),
    put('outer.pl', ':- module(outer, []). :- load_files(inner, [reexport(true), imports([p/1])]).'),
    use_module(outer), show(p(1)), show(q(2)),
    forall(member(Flag-Value, [character_escapes-false, character_escapes-true, var_prefix-true, encoding-text,
                               determinism_error-loud, fileerrors-false]),
           show(set_prolog_flag(Flag, Value))),
    forall(member(Option, [quasi_quotations(_), var_prefix(true), var_prefix(false)]),
           ( catch(term_string(_, "a", [Option]), error(domain_error(_, _), _), writeln(refused)) )),
    show(write_term(a, [character_escapes(false)])),
    put_attr(Attributed, colour, red),
    show(write_term(a, [attributes(write)])), show(write_term(Attributed, [attributes(write)])),
    use_module(library(pairs)),
    set_prolog_flag(autoload, false),
    show(sumlist([1], _)), show(pairs_keys([a-1], _)), show(setof(X, X = 1, _)),
    use_module(library(lists)), show(sumlist([1], _)).

% needs files
