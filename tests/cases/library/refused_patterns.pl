% A pattern that could take more than linear time, or that the engine cannot match rightly, is refused.
% needs the feature regex
:- include('../drivers/named_goals').

case(look_ahead, yes, re_match("a(?=b)", ab)).
case(back_reference, yes, re_match("(a)\\1", aa)).
case(recursion, yes, re_match("a(?R)?b", ab)).
case(mixed_anchors, yes, re_match("(?m)^a\\Z", a)).
