//! What serde's attributes and layouts make of a value comes back as it does from JSON, or is refused.

#![cfg(feature = "serde")]

use std::collections::BTreeMap;
use std::fmt::Debug;

use pegboard::Term;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::common::new_engine;

macro_rules! types {
    ($($item:item)*) => {$(#[derive(Debug, PartialEq, Serialize, Deserialize)] $item)*};
}

types! {
    struct Skipped { #[serde(skip)] a: u8, b: u8 }
    struct NotWritten { #[serde(skip_serializing, default)] a: u8, #[serde(default)] b: u8 }
    struct NotRead { #[serde(skip_deserializing)] a: u8, b: u8 }
    struct Crossed { #[serde(skip_serializing, default)] a: u8, b: u8, #[serde(skip_deserializing)] c: u8 }
    struct Sparse {
        #[serde(skip_serializing_if = "Option::is_none")] a: Option<u8>,
        #[serde(skip_serializing_if = "String::is_empty", default)] b: String,
        c: u8,
    }
    struct Aliased {
        #[serde(alias = "z", alias = "x", skip_serializing_if = "Option::is_none", default)] y: Option<u8>,
        #[serde(rename = "Other", default)] b: u8,
    }
    struct AliasedNotWritten { #[serde(skip_serializing, default)] a: u8, #[serde(alias = "c", default)] b: u8 }
    struct AliasedNotRead { #[serde(alias = "z")] a: u8, #[serde(skip_deserializing)] b: u8 }
    struct Swapped { #[serde(rename(serialize = "b"))] a: u8, #[serde(rename(serialize = "a"))] b: u8 }
    struct Positional(#[serde(skip_serializing, default)] u8, #[serde(default)] u8);
    #[serde(rename_all = "camelCase", deny_unknown_fields)]
    struct Camel { first_one: bool, second_one: Option<Option<u8>> }
    #[serde(transparent)]
    struct Transparent { inner: Vec<u8> }
    struct With { #[serde(with = "as_text")] a: u8, b: u8 }
    #[serde(tag = "type")]
    struct Tagged { a: String, #[serde(default)] b: String }
    struct Flat<T> { id: u8, #[serde(flatten)] rest: T }

    #[serde(rename_all = "kebab-case")]
    enum External {
        DarkRed,
        New(u8),
        Two(u8, u8),
        Named { #[serde(skip_serializing, default)] a: u8, #[serde(default)] b: u8 },
        #[serde(other)]
        Unknown,
    }
    enum Colour { Red }
    #[serde(tag = "type")]
    enum Internal { Unit, New(Skipped), Named { #[serde(skip_serializing, default)] a: u8, #[serde(default)] b: u8 } }
    #[serde(tag = "t", content = "c")]
    enum Adjacent { Unit, New(u8), Two(u8, u8), Named { a: u8 } }
    #[serde(untagged)]
    enum Untagged {
        Unit,
        Flag(bool),
        Number(u8),
        Colour(Colour),
        Text(String),
        Left { left: u8 },
        Right { right: u8 },
        Pairs(Vec<(String, u8)>),
        Map(BTreeMap<String, u8>),
        Triple(u8, u8, u8),
    }
}

mod as_text {
    use serde::{Deserialize, Deserializer, Serializer, de};

    pub fn serialize<S: Serializer>(value: &u8, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(value)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<u8, D::Error> {
        String::deserialize(from)?.parse().map_err(de::Error::custom)
    }
}

/// Whether the value is read back from its term, and from Prolog's copy of that. If it is, it is right.
#[track_caller]
fn read_back<T: Debug + PartialEq + Serialize + DeserializeOwned>(value: &T, through_prolog: bool) -> bool {
    let expected: T = serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap();
    let mut term = Term::from_serde(value).unwrap();
    if through_prolog {
        let answer = new_engine().query("ground(T)").bind("T", term).first().unwrap();
        term = answer.expect("it is ground").get("T").unwrap();
    }
    term.to_serde::<T>().map(|back| assert_eq!(back, expected, "from {term}")).is_ok()
}

#[track_caller]
fn comes_back<T: Debug + PartialEq + Serialize + DeserializeOwned>(value: T) {
    assert!(read_back(&value, false) && read_back(&value, true), "{value:?} is refused");
}

#[track_caller]
fn is_refused<T: Debug + PartialEq + Serialize + DeserializeOwned>(value: T) {
    assert!(!read_back(&value, false) && !read_back(&value, true), "{value:?} is read");
}

#[test]
fn attributes_that_keep_the_fields_in_line_come_back() {
    comes_back(Skipped { a: 1, b: 2 });
    for a in [None, Some(1)] {
        for b in ["", "text", "$absent", "none", "[]"] {
            comes_back(Sparse { a, b: b.into(), c: 3 });
        }
        comes_back(Aliased { y: a, b: 2 });
    }
    comes_back(Camel { first_one: true, second_one: Some(Some(2)) });
    comes_back(Transparent { inner: vec![] });
    comes_back(With { a: 1, b: 2 });
    comes_back(Flat { id: 1, rest: Skipped { a: 2, b: 3 } });
    comes_back(Flat { id: 1, rest: NotWritten { a: 2, b: 3 } });
    comes_back(Flat { id: 1, rest: Sparse { a: Some(2), b: "text".into(), c: 3 } });
    comes_back(Flat { id: 1, rest: BTreeMap::from([("true".to_owned(), json!([1, {"a": "b"}]))]) });
}

#[test]
fn no_field_gets_the_value_of_another() {
    is_refused(NotWritten { a: 0, b: 7 });
    is_refused(NotRead { a: 1, b: 2 });
    is_refused(AliasedNotWritten { a: 0, b: 7 });
    is_refused(AliasedNotRead { a: 1, b: 2 });
    is_refused(Positional(0, 7));
    is_refused(Tagged { a: "x".into(), b: "y".into() });
    is_refused(External::Named { a: 0, b: 7 });
    is_refused(Internal::Named { a: 0, b: 7 });
}

#[test]
fn every_layout_of_enums_comes_back_or_is_refused() {
    for value in [External::DarkRed, External::New(1), External::Two(1, 2), External::Unknown] {
        comes_back(value);
    }
    [Adjacent::New(1), Adjacent::Two(1, 2)].into_iter().for_each(comes_back);
    [Adjacent::Unit, Adjacent::Named { a: 1 }].into_iter().for_each(is_refused);
    [Internal::Unit, Internal::New(Skipped { a: 0, b: 1 })].into_iter().for_each(is_refused);
    let map = Untagged::Map([("k".into(), 1)].into());
    [Untagged::Number(1), Untagged::Text("red".into()), map].into_iter().for_each(comes_back);
    let texts = ["true", "none"].map(|text| Untagged::Text(text.into()));
    let empties = [Untagged::Unit, Untagged::Pairs(vec![]), Untagged::Map([].into())];
    let others = [Untagged::Flag(true), Untagged::Right { right: 1 }, Untagged::Triple(1, 2, 3)];
    texts.into_iter().chain(empties).chain(others).for_each(is_refused);
    [json!(null), json!({}), json!("false"), json!({"a": []})].into_iter().for_each(is_refused::<Value>);
    let written: Term = "[type-'Named', b-7]".parse().unwrap();
    assert_eq!(written.to_serde::<Internal>().unwrap(), Internal::Named { a: 0, b: 7 });
}

#[test]
fn a_term_knows_what_its_writing_has_lost() {
    assert!(!read_back(&Crossed { a: 0, b: 5, c: 0 }, false));
    assert!(!read_back(&Swapped { a: 1, b: 2 }, false));
    assert!(!read_back(&Untagged::Colour(Colour::Red), false));
    assert!(!read_back(&Untagged::Pairs(vec![("k".into(), 1)]), false));
}
