% A pattern that could take more than linear time is refused.
% needs the feature regex
:- include('../drivers/named_goals').

case(look_ahead, yes, re_match("a(?=b)", ab)).
case(back_reference, yes, re_match("(a)\\1", aa)).
