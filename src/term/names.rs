//! The atoms and functors that Rust code knows by name. They are never collected.

use super::{Atom, Functor};

macro_rules! atoms {
    ($($name:ident $text:literal)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Number { $($name),* }
        pub(super) const TEXTS: &[&str] = &[$($text),*];

        pub mod atom {
            use super::{Atom, Number};
            $(pub const $name: Atom = Atom(Number::$name as u32);)*
        }
    };
}

macro_rules! functors {
    ($($name:ident / $arity:literal)*) => {
        /// Each has the name of its atom.
        pub mod functor {
            use super::{Functor, atom};
            $(pub const $name: Functor = Functor::new(atom::$name, $arity);)*
            pub const FINDALL_TAIL: Functor = Functor::new(atom::FINDALL, 4);
        }
    };
}

atoms! {
    NIL "[]"  DOT "."

    // What can be owned. Native code relies on their numbers differing in the lowest bit alone.
    ARRAY "array"  DICT "$dict"

    // Syntax
    CURLY "{}"  COMMA ","  BAR "|"  NECK ":-"  QUERY "?-"  COLON ":"
    NUMBERED_VAR "$VAR"  BEGIN_OF_FILE "begin_of_file"  END_OF_FILE "end_of_file"  GRAMMAR_RULE "-->"  MATCHING_RULE "=>"
    MATCHING "$matching"
    PORTRAY "portray"  PORTRAYED "$portrayed"

    // Arithmetic
    PLUS "+"  MINUS "-"  STAR "*"  SLASH "/"  INT_DIV "//"  MOD "mod"  CARET "^"
    PI "pi"  E "e"  INF "inf"  NAN "nan"  EPSILON "epsilon"  MAX_INTEGER "max_integer"
    MIN_INTEGER "min_integer"  MAX_TAGGED_INTEGER "max_tagged_integer"
    MIN_TAGGED_INTEGER "min_tagged_integer"  RANDOM "random"  RANDOM_FLOAT "random_float"  CPUTIME "cputime"
    REALTIME "realtime"  EVAL "eval"  ABS "abs"  SIGN "sign"  BACKSLASH "\\"  MSB "msb"  LSB "lsb"
    POPCOUNT "popcount"  FLOAT "float"  FLOAT_INTEGER_PART "float_integer_part"
    FLOAT_FRACTIONAL_PART "float_fractional_part"  INTEGER "integer"  ROUND "round"  FLOOR "floor"
    CEILING "ceiling"  CEIL "ceil"  TRUNCATE "truncate"  TRUNC "trunc"  SQRT "sqrt"  EXP "exp"  LOG "log"
    LOG2 "log2"  LOG10 "log10"  SIN "sin"  COS "cos"  TAN "tan"  COT "cot"  ASIN "asin"  ACOS "acos"
    ATAN "atan"  ACOT "acot"  SINH "sinh"  COSH "cosh"  TANH "tanh"  ASINH "asinh"  ACOSH "acosh"
    ATANH "atanh"  ACOTH "acoth"  MIN "min"  MAX "max"  REM "rem"  DIV "div"  GCD "gcd"  LCM "lcm"
    SHIFT_LEFT "<<"  SHIFT_RIGHT ">>"  BIT_AND "/\\"  BIT_OR "\\/"  XOR "xor"  GETBIT "getbit"  POWER "**"
    ATAN2 "atan2"  COPYSIGN "copysign"  NEXTTOWARD "nexttoward"  POWM "powm"
    ERF "erf"  ERFC "erfc"  GAMMA "gamma"  LGAMMA "lgamma"  CMPR "cmpr"  MAXR "maxr"  MINR "minr"
    NUMERATOR "numerator"  DENOMINATOR "denominator"  RDIV "rdiv"  RATIONAL "rational"  RATIONALIZE "rationalize"

    // Control
    TRUE "true"  FALSE "false"  FAIL "fail"  CUT "!"  OR ";"  IF "->"  SOFT_IF "*->"  NOT "\\+"  CALL "call"
    CHECK_BAG "$check_bag"
    ONCE "once"  IGNORE "ignore"  NEGATION "not"  FORALL "forall"  FINDALL "findall"  CATCH "catch"
    DEBUG "$debug"  RETHROW "$rethrow"  THROW_AFTER_CLEANUP "$throw_after_cleanup"
    ABORTED "$aborted"  ABORT_AFTER "$abort_after"  DOLLAR "$"  DET "$det"  GUARD "guard"  PROPERTY "property"
    THROW "throw"  BETWEEN "between"  MEMBER "member"  FUNCTOR "functor"  TERM_HASH "term_hash"  WAKE "$wake"  TRANSPARENT "$transparent"  LOAD "$load"
    UNDO "$undo"  UNDO_LATER "$undo_later"  WRAPPED "$wrapped"  IN_CONTEXT "$in_context"

    // What compiles to a loop
    MAPLIST "maplist"  FOLDL "foldl"  INCLUDE "include"  EXCLUDE "exclude"  PARTITION "partition"  GROUND "ground"

    // Goals that compile to instructions
    UNIFY "="  DIFFERS "\\="  IDENTICAL "=="  NOT_IDENTICAL "\\=="  IS "is"  ARG "arg"
    LESS "<"  GREATER ">"  AT_MOST "=<"  AT_LEAST ">="  EQUAL "=:="  UNEQUAL "=\\="
    BEFORE "@<"  AFTER "@>"  NOT_AFTER "@=<"  NOT_BEFORE "@>="
    VAR "var"  NONVAR "nonvar"  ATOM "atom"  NUMBER "number"  ATOMIC "atomic"  COMPOUND "compound"
    CHECKED_UNIFY "$unify"
    CALLABLE "callable"  STRING "string"

    // Errors and modules
    ERROR "error"  CONTEXT "context"  USER "user"  SYSTEM "system"  MODULE "module"  OP "op"

    // Expansion
    PHRASE "phrase"  NO_MATCHING_RULE "$no_matching_rule"  TERM_EXPANSION "term_expansion"
    GOAL_EXPANSION "goal_expansion"  MESSAGE_HOOK "message_hook"  VOUCHED "$vouched"  END_VOUCHING "$end_vouching"

    // The depth limit
    DEPTH "$depth"  DEPTH_AT "$depth_at"  DEPTH_STEP "$depth_step"  DEPTH_SWAP "$depth_swap"  DEPTH_BOUND "$depth_bound"

    // Tabling
    TABLED "$tabled"  UNWRAPPED "$unwrapped"  UNDEFINED "undefined"  TNOT "tnot"  HEED "$heed"  CALL_DELAYS "call_delays"
    UNKNOWN "unknown"  FIRST "first"  LAST "last"  SUM "sum"
    FRAME "$frame"  RESET "reset"  CALL_CONTINUATION "call_continuation"

    // Finite domains
    FD "$fd"  PROPAGATOR "$propagator"  FD_COMPARE "$fd_compare"  SUP "sup"  HASH "#"  QUESTION "?"
    FD_EQUAL "#="  FD_UNEQUAL "#\\="  FD_LESS "#<"  FD_GREATER "#>"  FD_AT_MOST "#=<"  FD_AT_LEAST "#>="
    HOLES "$holes"  FD_SEARCH "$fd_search"  FF "ff"  FFC "ffc"  DOWN "down"  ENUM "enum"  BISECT "bisect"

    // The database
    CLAUSE_REFERENCE "$clause"  TRIE "$trie"

    // Streams
    USER_INPUT "user_input"  USER_OUTPUT "user_output"  USER_ERROR "user_error"
    STREAM "$stream"  STREAM_PAIR "$stream_pair"  STREAM_POSITION "$stream_position"

    // Dicts
    FIELD "$field"  FUNCTION "$function"  DICT_FUNCTION "$dict_function"  PUT_DICT "put_dict"

    // State
    SUBSCRIPT "$subscript"  ASSIGN ":="  RANGE ".."  MODE "mode"  TYPE "type"  CONST "const"
    IN "in"  OUT "out"  INOUT "inout"  SYMBOLIC "symbolic"  LIST "list"  TERM "term"  FOR "for"  WHILE "while"
    ARRAY_GET "array_get"  ARRAY_SET "array_set"  ARRAY_SIZE "array_size"  NEW_ARRAY "new_array"  BREAK "break"
    WHY "why"
    BAGOF "bagof"  SETOF "setof"  AGGREGATE_ALL "aggregate_all"  TIME "time"
    AGGREGATE "aggregate"  FINDNSOLS "findnsols"  ORDER_BY "order_by"  GROUP_BY "group_by"  DISTINCT "distinct"
    REDUCED "reduced"  CATCH_WITH_BACKTRACE "catch_with_backtrace"  SETUP_CALL_CLEANUP "setup_call_cleanup"
    SETUP_CALL_CATCHER_CLEANUP "setup_call_catcher_cleanup"  CALL_CLEANUP "call_cleanup"
    WITH_OUTPUT_TO "with_output_to"  CALL_WITH_TIME_LIMIT "call_with_time_limit"

    // What state is translated to
    MODED "$moded"  PASSING "$passing"  UPDATE "$update"  OWN "$own"  SHARE_WITHIN "$share_within"  SHARED_ARGUMENT "$shared_argument"
    ELEMENT "$element"  ANY_ELEMENT "$any_element"  SET_ELEMENT "$set_element"
    SHARE "$share"  SHARE_IF_SAME "$share_if_same"  CONSTANT "$constant"  CHECK "$check"  LOOP "$loop"
    AGAIN "$again"  ITEMS "$items"  COUNTED_ITEMS "$counted_items"  STEP "$step"  CONSTRAIN "$constrain"  MUST_BE "must_be"
}

functors! {
    DOT/2  CURLY/1  COMMA/2  NECK/2  COLON/2  NUMBERED_VAR/1  PORTRAY/1  PORTRAYED/1
    MINUS/2  SLASH/2  CARET/2
    TRUE/0  FALSE/0  FAIL/0  CUT/0  OR/2  IF/2  SOFT_IF/2  NOT/1  CALL/1
    CHECK_BAG/1
    ONCE/1  IGNORE/1  NEGATION/1  FORALL/2  FINDALL/3  CATCH/3  THROW/1  BETWEEN/3  MEMBER/2  FUNCTOR/3  TERM_HASH/2  WAKE/1  TRANSPARENT/1
    RETHROW/1  THROW_AFTER_CLEANUP/1  ABORT_AFTER/1  DOLLAR/0  DET/3
    UNIFY/2  IDENTICAL/2  NONVAR/1  NOT_IDENTICAL/2  IS/2  ARG/3
    DEBUG/1  ERROR/2  CONTEXT/2  MODULE/2  OP/3
    GRAMMAR_RULE/2  MATCHING_RULE/2  MATCHING/3  BAR/2  PHRASE/3  NO_MATCHING_RULE/1  MESSAGE_HOOK/3
    GROUND/1  DIFFERS/2  CHECKED_UNIFY/2
    CLAUSE_REFERENCE/3  TRIE/1  VOUCHED/2
    FD/10  FD_COMPARE/1  FD_SEARCH/4
    DEPTH/1  DEPTH_AT/2  DEPTH_STEP/2  DEPTH_SWAP/2  DEPTH_BOUND/3
    TABLED/3  UNWRAPPED/1  TNOT/1  HEED/1  CALL_DELAYS/2  RESET/3  CALL_CONTINUATION/1
    STREAM/1  STREAM_PAIR/2  STREAM_POSITION/4
    SUBSCRIPT/2  ASSIGN/2  RANGE/2  ARRAY_GET/3  ARRAY_SET/4  ARRAY_SIZE/2  NEW_ARRAY/3  BREAK/0
    FIELD/1  FUNCTION/1  DICT_FUNCTION/3  PUT_DICT/4  UNDO/1  UNDO_LATER/1  WRAPPED/2  IN_CONTEXT/2
    MODED/1  PASSING/2  UPDATE/4  OWN/2  SHARE_WITHIN/2  SHARED_ARGUMENT/1
    ELEMENT/3  ANY_ELEMENT/3  SET_ELEMENT/4  SHARE/1  SHARE_IF_SAME/2  CONSTANT/2  CHECK/2
    LOOP/3  ITEMS/2  COUNTED_ITEMS/3  STEP/1  CONSTRAIN/2
}
