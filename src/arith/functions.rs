//! The evaluable functors.

use crate::term::Functor;
use crate::term::names::atom;

/// Defines the functions of one arity: each is a variant and the atom that names it.
macro_rules! functions {
    ($(#[$doc:meta])* $kind:ident / $arity:literal { $($variant:ident $name:ident)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(u8)]
        pub enum $kind { $($variant),* }

        impl $kind {
            #[inline]
            pub fn of(functor: Functor) -> Option<$kind> {
                match (functor.arity(), functor.name()) {
                    $(($arity, atom::$name) => Some($kind::$variant),)*
                    _ => None,
                }
            }

            #[allow(dead_code, reason = "only functions with arguments raise errors that name them")]
            pub fn functor(self) -> Functor {
                Functor::new(match self { $($kind::$variant => atom::$name),* }, $arity)
            }
        }
    };
}

functions! {
    /// An evaluable atom.
    Nullary/0 {
        Pi PI  E E  Infinity INF  Nan NAN  Epsilon EPSILON
        MaxInteger MAX_INTEGER  MinInteger MIN_INTEGER
        MaxTaggedInteger MAX_TAGGED_INTEGER  MinTaggedInteger MIN_TAGGED_INTEGER
        Random RANDOM  RandomFloat RANDOM_FLOAT  CpuTime CPUTIME  RealTime REALTIME
    }
}

functions! {
    /// A function of one argument.
    Unary/1 {
        Negate MINUS  Plus PLUS  Eval EVAL  Abs ABS  Sign SIGN  Random RANDOM
        Not BACKSLASH  Msb MSB  Lsb LSB  Popcount POPCOUNT
        Float FLOAT  IntegerPart FLOAT_INTEGER_PART  FractionalPart FLOAT_FRACTIONAL_PART
        Integer INTEGER  Round ROUND  Floor FLOOR  Ceiling CEILING  Ceil CEIL  Truncate TRUNCATE  Trunc TRUNC
        Sqrt SQRT  Exp EXP  Log LOG  Log2 LOG2  Log10 LOG10
        Sin SIN  Cos COS  Tan TAN  Cot COT  Asin ASIN  Acos ACOS  Atan ATAN  Acot ACOT
        Sinh SINH  Cosh COSH  Tanh TANH  Asinh ASINH  Acosh ACOSH  Atanh ATANH  Acoth ACOTH
        Erf ERF  Erfc ERFC  Gamma GAMMA  LogGamma LGAMMA  Numerator NUMERATOR  Denominator DENOMINATOR
        Rational RATIONAL  Rationalize RATIONALIZE
    }
}

functions! {
    /// A function of two arguments.
    Binary/2 {
        Add PLUS  Subtract MINUS  Multiply STAR  Divide SLASH  Min MIN  Max MAX
        IntDivide INT_DIV  Rem REM  FloorDivide DIV  Mod MOD  Gcd GCD  Lcm LCM
        ShiftLeft SHIFT_LEFT  ShiftRight SHIFT_RIGHT  And BIT_AND  Or BIT_OR  Xor XOR  GetBit GETBIT
        Power POWER  IntPower CARET  Log LOG
        Atan2 ATAN2  Atan ATAN  CopySign COPYSIGN  NextToward NEXTTOWARD
        Compare CMPR  RealMin MINR  RealMax MAXR  RationalDivide RDIV
    }
}

/// The only function of three arguments.
pub(super) const POWM: Functor = Functor::new(atom::POWM, 3);

/// Whether this names a function or a constant. A list of one character has a value, but is neither.
pub fn is_evaluable(functor: Functor) -> bool {
    Binary::of(functor).is_some()
        || Unary::of(functor).is_some()
        || Nullary::of(functor).is_some()
        || functor == POWM
}
