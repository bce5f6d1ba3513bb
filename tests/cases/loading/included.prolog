colour(green).
:- initialization(assertz(event(included))).
