% What runs of a program that is loaded only to be checked or expanded.
:- module(survey, ['$obey'/1, '$presume'/2]).
:- meta_predicate '$obey'(:), '$presume'(:, -).

% '$obey'(:Directive): Runs the parts of Directive that load files, declare predicates or change the syntax.
'$obey'(Directive) :- '$effects'(Directive, Parts), foldl(obey, Parts, whole, _).

% A part may lack a value that an omitted one would have given.
obey(part(_, IsObeyed, Goal), Before, After) :-
    (   IsObeyed == false -> After = omitted
    ;   After = Before,
        ( Before == whole -> ignore(Goal) ; ignore(catch(Goal, error(instantiation_error, _), true)) )
    ).

% '$presume'(:Condition, -IsSure): The condition of an `if` holds. One that would run the program is taken to.
'$presume'(Module:Condition, IsSure) :-
    ( only_asks(Module, Condition) -> call(Module:Condition), IsSure = true ; IsSure = false ).

only_asks(Module, Condition) :- '$map_body'(note_action, site(Module, 0, []), Condition, _, Actions, []), Actions == [].

note_action(site(Module, _, _), Goal, Goal) -->
    { \+ ( '$role'(Module, Goal, Role), memberchk(Role, [and, or, if, not, once, catch]) ) },
    ( { is_question(Module, Goal) } -> [] ; [Goal] ).

is_question(Module, Goal) :-
    callable(Goal),
    functor(Goal, Name, _),
    memberchk(Name, [true, fail, false, =, \=, ==, \==, <, >, =<, >=, =:=, =\=, @<, @>, @=<, @>=, current_op, current_module,
                     current_predicate, current_prolog_flag, predicate_property, exists_source, exists_file]),
    is_built_in(Module:Goal).

is_built_in(Goal) :- predicate_property(Goal, defined), \+ '$definition'(Goal, program, _).
