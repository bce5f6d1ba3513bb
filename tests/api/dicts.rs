//! Dicts and rationals on their way between Rust and Prolog.

use pegboard::{Error, IntoTerm, Kind, Term};

use crate::common::new_engine;

fn value_of(query: &str) -> Result<Term, Error> {
    new_engine().query(query).first()?.expect("it has an answer").get("X")
}

#[test]
fn a_dict_goes_in_and_comes_out() -> Result<(), Error> {
    let given = Term::dict("point", [("y".into_term(), 2), (10.into_term(), 3), ("x".into_term(), 1)])?;
    let answer = new_engine().query("New = Old.put(z, Old.x)").bind("Old", &given).first()?;
    let new: Term = answer.expect("it has one").get("New")?;
    assert_eq!((new.kind(), new.tag()), (Kind::Dict, Some(Term::atom("point"))));
    let entries: Vec<String> = new.entries().map(|(key, value)| format!("{key}={value}")).collect();
    assert_eq!(entries, ["10=3", "x=1", "y=2", "z=1"]);
    assert_eq!((new.field(10), new.field("w")), (Some(3.into_term()), None));
    assert_eq!(given.to_string().parse::<Term>()?, given);
    Ok(())
}

#[test]
fn a_bad_key_is_refused() {
    assert!(Term::dict("t", [("a", 1), ("a", 2)]).is_err());
    assert!(Term::dict("t", [(1.5, 1)]).is_err());
    assert!(Term::dict("t", [(Term::string("a"), 1)]).is_err());
}

#[test]
fn a_rational_goes_in_and_comes_out() -> Result<(), Error> {
    let answer = new_engine().query("X is A + 1r6").bind("A", Term::rational(2, -6)?).first()?;
    let sum: Term = answer.expect("it has one").get("X")?;
    assert_eq!((sum.kind(), sum.fraction()), (Kind::Rational, Some(((-1).into_term(), 6.into_term()))));
    assert_eq!(Term::rational(6, 3)?, 2.into_term());
    assert!(Term::rational(1, 0).is_err() && sum.get::<i64>().is_err());
    let sorted: Vec<Term> = value_of("msort([1, 1r2, 0.5, 0.4, 2r3, 0], X)")?.get()?;
    assert!(sorted.is_sorted());
    Ok(())
}

#[test]
fn the_host_may_take_a_name_of_a_library_that_no_rule_has_imported() -> Result<(), Error> {
    let mut engine = new_engine();
    engine.consult_str("rules.pl", "loud(X) :- broadcast(X).")?;
    engine.add_facts("broadcast", [("news",)])?;
    assert!(engine.query("findall(X, loud(X), [news])").succeeds()?);
    Ok(())
}

#[test]
#[cfg(feature = "serde")]
fn any_json_value_comes_back_the_same() -> Result<(), Error> {
    use serde_json::{Value, json};
    let values = json!([
        null, true, "null", "true", "", "[]", [], {}, [[]], [{}], [null], 0, -1, u64::MAX, i64::MIN, 1.0, -0.5e300,
        { "1": 1, "01": 2, "": null, "[]": {}, "null": [null], "some": { "some": null } }
    ]);
    for value in values.as_array().unwrap().iter().chain([&values]) {
        let query = "duplicate_term(T, X)";
        let answer = new_engine().query(query).bind("T", Term::from_serde_by_name(value)?).first()?;
        assert_eq!(&answer.expect("it has one").get::<Term>("X")?.to_serde_by_name::<Value>()?, value);
    }
    Ok(())
}

#[test]
#[cfg(feature = "serde")]
fn a_struct_is_mapped_by_the_names_of_its_fields() -> Result<(), Error> {
    #[derive(Debug, PartialEq, serde::Serialize, serde::Deserialize)]
    struct Order {
        item: String,
        note: Option<Option<u8>>,
        #[serde(default)]
        count: u8,
    }
    let order = Order { item: "bolt".into(), note: Some(None), count: 2 };
    let term = Term::from_serde_by_name(&order)?;
    assert_eq!(term.to_string(), r#"order{count:2,item:"bolt",note:some(null)}"#);
    assert_eq!(term.to_serde_by_name::<Order>()?, order);
    let sparse: Order = value_of("X = _{item: nut}")?.to_serde_by_name()?;
    assert_eq!(sparse, Order { item: "nut".into(), note: None, count: 0 });
    let error = value_of("X = _{count: 1}")?.to_serde_by_name::<Order>().unwrap_err();
    assert!(error.to_string().contains("item"), "{error}");
    Ok(())
}
