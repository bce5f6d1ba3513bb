% Arguments of a small true size, which are huge or endless when they are unfolded.

main :- forall(case(Goal), (catch(Goal, error(Formal, _), (functor(Formal, Name, _), write(Name))), nl)).

case((doubled(60, T, T + T, 1, Sum), Value is Sum, write(Value))).
case((set_random(seed(1)), doubled(14, T, T + T, random(2), Sum), Value is Sum, abs(Value - 8192) < 300, write(drawn_each_time))).
case((doubled(60, T, [T, T], [], Files), use_module(Files), write(loaded))).
case((doubled(60, T, f(T, T), _, Head), assertz((match(Head) => write(matched))), match(Head))).
case((Head = f(Head), assertz((loop(Head) => write(matched))), loop(f(Head)))).
case((Part = f(_), assertz((twice(Part, Part) => write(same))), twice(f(1), f(1)), twice(f(1), f(2)))).
case((Files = [library(lists)|Files], use_module(Files))).
case((Goal = (Goal, true), call(Goal))).
case((Goal = (fail ; Goal), call(Goal))).
case((Goal = (fail ; Goal), assertz((a :- m:Goal)))).
case((Body = (\+ Body), dcg_translate_rule((a --> Body), _))).
case((Body = m:Body, phrase(Body, []))).
case((doubled(20, T, f(T, T, T, T, T, T, T, T), a, Ball), '$describe'(Ball, Text), atom_length(Text, Length), write(Length))).

doubled(0, _, _, Term, Term) :- !.
doubled(N, Hole, Shape, Inner, Term) :-
    copy_term(Hole-Shape, Inner-Outer),
    M is N - 1,
    doubled(M, Hole, Shape, Outer, Term).
