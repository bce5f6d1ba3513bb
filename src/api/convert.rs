//! Rust values as terms, and back.

use dashu_int::IBig;

use super::graph::{Name, Node, Top};
use super::{Error, IntoTerm, Term};

/// A Rust value that can be taken from Prolog.
///
/// This undoes [`IntoTerm`]. Also, a float is read from an integer or a rational, a map from a dict, a `String` from a string, any collection from
/// an array, and a pair from `(A,B)`. A map or a set is read from a list in any order, but a map's keys must differ.
pub trait FromTerm: Sized {
    /// The value of this term.
    ///
    /// # Errors
    /// [`Error::conversion`] if the term does not fit.
    fn from_term(term: &Term) -> Result<Self, Error>;
}

impl Term {
    /// The term as a Rust value.
    ///
    /// # Errors
    /// [`Error::Conversion`] if it does not fit.
    pub fn get<T: FromTerm>(&self) -> Result<T, Error> {
        T::from_term(self)
    }
}

impl IntoTerm for Term {
    fn into_term(self) -> Term {
        self
    }
}

impl FromTerm for Term {
    fn from_term(term: &Term) -> Result<Term, Error> {
        Ok(term.clone())
    }
}

impl<T: IntoTerm + Clone> IntoTerm for &T {
    fn into_term(self) -> Term {
        self.clone().into_term()
    }
}

fn wide_integer<T: for<'i> TryFrom<&'i IBig>>(term: &Term, type_name: &str) -> Result<T, Error> {
    let Top::Integer(value) = term.top() else { return Err(Error::conversion("integer", term)) };
    T::try_from(&value).map_err(|_| Error::conversion(type_name, term))
}

macro_rules! integers {
    ($($type:ident)*) => {$(
        impl IntoTerm for $type {
            #[inline]
            fn into_term(self) -> Term {
                let small = i64::try_from(self).ok().and_then(Term::of_small);
                small.unwrap_or_else(|| Term::leaf(Node::Big(IBig::from(self))))
            }
        }

        impl FromTerm for $type {
            #[inline]
            fn from_term(term: &Term) -> Result<$type, Error> {
                let small = term.root.part.integer().and_then(|value| value.try_into().ok());
                small.map_or_else(|| wide_integer(term, stringify!($type)), Ok)
            }
        }
    )*};
}

integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

impl IntoTerm for f64 {
    fn into_term(self) -> Term {
        Term::leaf(Node::Float(self.to_bits()))
    }
}

impl FromTerm for f64 {
    fn from_term(term: &Term) -> Result<f64, Error> {
        let value = match term.top() {
            Top::Float(bits) => Some(f64::from_bits(bits)),
            Top::Integer(value) => Some(value.to_f64().value()).filter(|value| value.is_finite()),
            Top::Rational(value) => Some(value.to_f64().value()).filter(|value| value.is_finite()),
            _ => return Err(Error::conversion("number", term)),
        };
        value.ok_or_else(|| Error::conversion("f64", term))
    }
}

impl IntoTerm for f32 {
    fn into_term(self) -> Term {
        f64::from(self).into_term()
    }
}

impl FromTerm for f32 {
    fn from_term(term: &Term) -> Result<f32, Error> {
        let wide = Some(f64::from_term(term)?).filter(|&wide| (wide as f32).is_finite() == wide.is_finite());
        wide.map(|wide| wide as f32).ok_or_else(|| Error::conversion("f32", term))
    }
}

impl IntoTerm for bool {
    fn into_term(self) -> Term {
        Term::atom(if self { "true" } else { "false" })
    }
}

impl FromTerm for bool {
    fn from_term(term: &Term) -> Result<bool, Error> {
        let value = if let Top::Atom(Some(text)) = term.top() { text.parse().ok() } else { None };
        value.ok_or_else(|| Error::conversion("boolean", term))
    }
}

impl IntoTerm for char {
    fn into_term(self) -> Term {
        Term::atom(self.encode_utf8(&mut [0; 4]))
    }
}

impl FromTerm for char {
    fn from_term(term: &Term) -> Result<char, Error> {
        let value = String::from_term(term).ok().and_then(|text| text.parse().ok());
        value.ok_or_else(|| Error::conversion("character", term))
    }
}

impl IntoTerm for &str {
    fn into_term(self) -> Term {
        Term::atom(self)
    }
}

impl IntoTerm for String {
    fn into_term(self) -> Term {
        Term::atom(&self)
    }
}

impl FromTerm for String {
    fn from_term(term: &Term) -> Result<String, Error> {
        match term.node() {
            Some(Node::Atom(name @ (Name::Text(_) | Name::Nil { is_atom: true }))) => Ok(name.text().into()),
            Some(Node::String(text)) => Ok(text.to_string()),
            _ => Err(Error::conversion("text", term)),
        }
    }
}

impl<T: IntoTerm> IntoTerm for Option<T> {
    fn into_term(self) -> Term {
        self.map_or_else(|| Term::atom("none"), |value| Term::compound("some", [value]))
    }
}

impl<T: FromTerm> FromTerm for Option<T> {
    fn from_term(term: &Term) -> Result<Option<T>, Error> {
        match (term.args_of("some"), term.args_of("none")) {
            (Some([value]), _) => value.get().map(Some),
            (_, Some([])) => Ok(None),
            _ => Err(Error::conversion("option", term)),
        }
    }
}

impl<K: IntoTerm, V: IntoTerm> IntoTerm for (K, V) {
    fn into_term(self) -> Term {
        Term::compound("-", [self.0.into_term(), self.1.into_term()])
    }
}

impl<K: FromTerm, V: FromTerm> FromTerm for (K, V) {
    fn from_term(term: &Term) -> Result<(K, V), Error> {
        let parts = term.args_of("-").or_else(|| term.args_of(","));
        let [key, value] = parts.ok_or_else(|| Error::conversion("pair", term))?;
        Ok((key.get()?, value.get()?))
    }
}

macro_rules! tuple {
    ($($value:ident $type:ident)*, $last:ident $last_type:ident) => {
        impl<$($type: IntoTerm,)* $last_type: IntoTerm> IntoTerm for ($($type,)* $last_type) {
            fn into_term(self) -> Term {
                let ($($value,)* $last) = self;
                let firsts = [$($value.into_term()),*].into_iter();
                firsts.rfold($last.into_term(), |rest, first| Term::compound(",", [first, rest]))
            }
        }

        impl<$($type: FromTerm,)* $last_type: FromTerm> FromTerm for ($($type,)* $last_type) {
            fn from_term(term: &Term) -> Result<Self, Error> {
                let rest = term;
                $(let [$value, rest] = rest.args_of(",").ok_or_else(|| Error::conversion("tuple", term))?;)*
                Ok(($($value.get()?,)* rest.get()?))
            }
        }
    };
}

tuple!(a A b B, c C);
tuple!(a A b B c C, d D);
tuple!(a A b B c C d D, e E);
tuple!(a A b B c C d D e E, f F);
