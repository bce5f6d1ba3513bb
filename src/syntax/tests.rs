use super::*;

#[test]
fn a_clause_is_written_as_it_was_read() {
    let mut store = Store::default();
    let syntax = Syntax::new(&mut store, false);
    let text = "p([1,'A'|b],\"s\"):- \\+q[2],a is -1.5*(2+3)";
    let read = parse_term(&mut store, &syntax, text).unwrap();
    let mut out = String::new();
    write_term(&mut out, &store, &syntax, read.term, &WriteOptions::writeq()).unwrap();
    assert_eq!(out, text);
}
