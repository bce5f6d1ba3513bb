//! Serializing a value as a term.

use std::cell::RefCell;
use std::fmt;

use serde::ser::{self, Serialize};

use super::losses::Losses;
use super::{ABSENT, DEEPEST, Mapping, as_pairs, snake_case};
use crate::api::{IntoTerm, Kind, Term};

type Result<T = Term> = std::result::Result<T, Refusal>;

#[derive(Debug)]
pub struct Refusal(pub String);

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Refusal {}

impl ser::Error for Refusal {
    fn custom<T: fmt::Display>(message: T) -> Refusal {
        Refusal(message.to_string())
    }
}

pub(super) fn write(value: &(impl Serialize + ?Sized), mapping: Mapping) -> Result {
    let losses = RefCell::default();
    let term = value.serialize(Writer::new(0, mapping, &losses))?;
    Ok(term.with_note(losses.into_inner()))
}

/// Writes one value, and holds its parts meanwhile.
struct Writer<'w> {
    depth: usize,
    mapping: Mapping,
    name: &'static str,
    parts: Vec<Term>,
    /// The names of the parts, in a struct.
    fields: Vec<&'static str>,
    losses: &'w RefCell<Losses>,
}

impl<'w> Writer<'w> {
    fn new(depth: usize, mapping: Mapping, losses: &'w RefCell<Losses>) -> Writer<'w> {
        Writer { depth, mapping, name: "", parts: Vec::new(), fields: Vec::new(), losses }
    }

    fn named(self, name: &'static str) -> Result<Self> {
        if name == ABSENT {
            Err(Refusal(format!("the name {ABSENT} is reserved")))
        } else {
            Ok(Writer { name, ..self })
        }
    }

    fn push(&mut self, part: &(impl Serialize + ?Sized)) -> Result<()> {
        if self.depth == DEEPEST {
            return Err(Refusal(format!("it nests more than {DEEPEST} deep")));
        }
        self.parts.push(part.serialize(Writer::new(self.depth + 1, self.mapping, self.losses))?);
        Ok(())
    }

    fn compound(self) -> Result {
        let name = snake_case(self.name);
        let term = Term::compound(&name, self.parts);
        self.losses.borrow_mut().note_named(name, term.args().len(), self.fields);
        Ok(term)
    }

    fn record(self) -> Result {
        if self.mapping == Mapping::ByPosition {
            return self.compound();
        }
        let entries =
            self.fields.into_iter().zip(self.parts).filter(|(_, part)| part.args_of::<0>(ABSENT).is_none());
        Term::dict(snake_case(self.name), entries).map_err(ser::Error::custom)
    }

    fn list(self) -> Result {
        self.losses.borrow_mut().has_list_of_pairs |= as_pairs(&self.parts).is_some();
        Ok(Term::list(self.parts))
    }

    fn tuple(mut self) -> Result {
        match self.parts.len() {
            _ if self.mapping == Mapping::ByName => self.list(),
            0 | 1 => self.list(),
            2 => Ok(Term::compound("-", self.parts)),
            length => {
                let last = self.parts.remove(length - 1);
                Ok(self.parts.into_iter().rfold(last, |rest, first| Term::compound(",", [first, rest])))
            }
        }
    }
}

macro_rules! plain {
    ($($method:ident $type:ty),*) => {$(
        fn $method(self, value: $type) -> Result {
            Ok(value.into_term())
        }
    )*};
}

impl ser::Serializer for Writer<'_> {
    type Ok = Term;
    type Error = Refusal;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    plain! {
        serialize_i8 i8, serialize_i16 i16, serialize_i32 i32, serialize_i64 i64, serialize_i128 i128,
        serialize_u8 u8, serialize_u16 u16, serialize_u32 u32, serialize_u64 u64, serialize_u128 u128,
        serialize_f32 f32, serialize_f64 f64, serialize_bool bool,
        serialize_bytes &[u8]
    }

    fn serialize_char(self, c: char) -> Result {
        self.serialize_str(c.encode_utf8(&mut [0; 4]))
    }

    fn serialize_str(self, text: &str) -> Result {
        Ok(if text == ABSENT || self.mapping == Mapping::ByName {
            Term::string(text)
        } else {
            text.into_term()
        })
    }

    fn serialize_none(self) -> Result {
        if self.mapping == Mapping::ByName {
            self.serialize_unit()
        } else {
            self.serialize_unit_struct("none")
        }
    }

    fn serialize_some<T: Serialize + ?Sized>(mut self, value: &T) -> Result {
        self.push(value)?;
        let is_clear =
            |inner: &mut Term| inner.args_of::<0>("null").is_none() && inner.args_of::<1>("some").is_none();
        let bare = self.parts.pop_if(|inner| self.mapping == Mapping::ByName && is_clear(inner));
        bare.map_or_else(|| self.named("some")?.compound(), Ok)
    }

    fn serialize_unit(self) -> Result {
        if self.mapping == Mapping::ByName { Ok(Term::atom("null")) } else { self.list() }
    }

    fn serialize_unit_struct(self, name: &'static str) -> Result {
        self.named(name)?.compound()
    }

    fn serialize_unit_variant(self, _: &str, _: u32, name: &'static str) -> Result {
        self.serialize_unit_struct(name)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(mut self, name: &'static str, value: &T) -> Result {
        self.push(value)?;
        self.named(name)?.compound()
    }

    fn serialize_newtype_variant<T>(self, _: &str, _: u32, name: &'static str, value: &T) -> Result
    where
        T: Serialize + ?Sized,
    {
        self.serialize_newtype_struct(name, value)
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Self> {
        Ok(self)
    }

    fn serialize_tuple(self, _: usize) -> Result<Self> {
        Ok(self)
    }

    fn serialize_tuple_struct(self, name: &'static str, _: usize) -> Result<Self> {
        self.named(name)
    }

    fn serialize_tuple_variant(self, _: &str, _: u32, name: &'static str, _: usize) -> Result<Self> {
        self.named(name)
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Self> {
        Ok(self)
    }

    fn serialize_struct(self, name: &'static str, _: usize) -> Result<Self> {
        self.named(name)
    }

    fn serialize_struct_variant(self, _: &str, _: u32, name: &'static str, _: usize) -> Result<Self> {
        self.named(name)
    }
}

macro_rules! parts {
    ($($trait:ident::$method:ident($($key:ident)?) => $end:ident;)*) => {$(
        impl ser::$trait for Writer<'_> {
            type Ok = Term;
            type Error = Refusal;

            fn $method<T: Serialize + ?Sized>(&mut self, $($key: &'static str,)? part: &T) -> Result<()> {
                $(self.fields.push($key);)?
                self.push(part)
            }

            $(fn skip_field(&mut self, $key: &'static str) -> Result<()> {
                self.fields.push($key);
                self.parts.push(Term::atom(ABSENT));
                Ok(())
            })?

            fn end(self) -> Result {
                self.$end()
            }
        }
    )*};
}

parts! {
    SerializeSeq::serialize_element() => list;
    SerializeTuple::serialize_element() => tuple;
    SerializeTupleStruct::serialize_field() => compound;
    SerializeTupleVariant::serialize_field() => compound;
    SerializeStruct::serialize_field(key) => record;
    SerializeStructVariant::serialize_field(key) => record;
}

impl ser::SerializeMap for Writer<'_> {
    type Ok = Term;
    type Error = Refusal;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
        self.push(key)
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        self.push(value)
    }

    fn end(self) -> Result {
        let mut parts = self.parts.into_iter();
        let entries = std::iter::from_fn(|| parts.next().zip(parts.next()));
        if self.mapping == Mapping::ByPosition {
            return Ok(Term::list(entries));
        }
        let as_key = |key: Term| {
            key.get::<String>().ok().filter(|_| key.kind() == Kind::String).map_or(key, String::into_term)
        };
        Term::dict(Term::variable("_"), entries.map(|(key, value)| (as_key(key), value)))
            .map_err(ser::Error::custom)
    }
}
