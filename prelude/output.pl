% Output as text.
:- module(output, [with_output_to/2]).
:- meta_predicate with_output_to(?, 0).

%! with_output_to(+Sink, :Goal): Runs Goal once, and gives what it writes to atom(A), string(S), codes(Cs) or chars(Cs).
with_output_to(Sink, Goal) :-
    setup_call_cleanup('$begin_capture'(Sink, Before, Capture),
                       captured(Goal, Capture, Sink),
                       '$end_capture'(Before, Capture)).

captured(Goal, Capture, Sink) :- ( Goal -> '$captured'(Capture, Sink) ).
