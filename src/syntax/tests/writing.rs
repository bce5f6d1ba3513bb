use std::sync::atomic::Ordering;

use super::Specifier::{Fy, Xf, Xfy, Yf, Yfx};
use super::*;
use crate::term::Exhausted;

#[test]
fn everyday_output() {
    Bench::new(false).with(&[(200, Xf, "!"), (200, Yf, "pp"), (200, Xfy, "A b")]).check(
        &WriteOptions::writeq(),
        r#"
        (a :- b, c ; d -> e | f) ⇒ a:-b,c;d->e|f
        [-(1), -(-(1)), -(-1), -(1^2), -(1)^2, -1^2, 1 - -1] ⇒ [- 1,- - 1,- -1,- 1^2,(- 1)^2,-1^2,1- -1]
        [-a, - -a, -(-), \+ (a,b), -((a+b)^c), -[1]] ⇒ [-a,- -a,- (-),\+ (a,b),- (a+b)^c,-[1]]
        [a = \+, (-)-a, -, {-}, (a,',')] ⇒ [a=(\+),(-)-a,-,{-},(a,(','))]
        [1-(2-3), 1*(2+3), f((a:-b))|(b:-c)] ⇒ [1-(2-3),1*(2+3),f((a:-b))|(b:-c)]
        [a is b, (a,b) rem (c,d), a rem -1, 'A' is 'B'] ⇒ [a is b,(a,b)rem(c,d),a rem -1,'A'is'B']
        dynamic([1]), dynamic({a}) ⇒ (dynamic[1]),(dynamic {a})
        [!(a), pp(pp(a)), pp(1+2), 'A b'(0,1)] ⇒ [a!,a pp pp,(1+2)pp,0 'A b' 1]
        f(',', '|', ;, [], '{}'(a,b), '.', '/*', '', 'É', é) ⇒ f(',','|',;,[],{}(a,b),'.','/*','','É',é)
        ['\x1\\e\u00a0\a\t\\''"', "'\""] ⇒ ['\x1\\x1B\\xA0\\a\t\\\'"',"'\""]
        [1.0e14, 1.0e15, 0.0001, 0.00001, -0.0, 0.1] ⇒ [100000000000000.0,1.0e+15,0.0001,1.0e-5,-0.0,0.1]
        ['$VAR'(1), '$VAR'(27), '$VAR'('Foo'), '$VAR'(a)] ⇒ [B,B1,Foo,'$VAR'(a)]
        A[I][0] := t[I+1] ⇒ A[I][0]:=t[I+1]
        '$subscript'('$subscript'(is,1),2) ⇒ '$subscript'('$subscript'(is,1),2)
        "#,
    );
}

#[test]
fn standard_output() {
    let ops = [(9, Fy, "fy"), (9, Yf, "yf"), (9, Xfy, "xfy"), (9, Yfx, "yfx"), (1105, Xfy, "|")];
    Bench::new(true).with(&ops).check(
        &WriteOptions::writeq(),
        r"
        [-(1), -(-(1)), -(-1), -(1^2), -(1)^2, -(1*2)] ⇒ [- (1),- - (1),- -1,- (1^2),(- (1))^2,- (1*2)]
        [fy(yf(1)), yf(fy(1)), yfx(fy(1),2), yf(xfy(1,2))] ⇒ [fy 1 yf,(fy 1)yf,(fy 1)yfx 2,(1 xfy 2)yf]
        (a --> b, c | d) ⇒ a-->b,c | d
        '\'\\\33\\n' ⇒ '''\\\33\\n'
        ['$VAR'(0), '$VAR'(-1), '$VAR'('A'), '$subscript'(a,1)] ⇒ [A,'$VAR'(-1),'$VAR'('A'),'$subscript'(a,1)]
        ",
    );
}

#[test]
fn options() {
    let plain = WriteOptions::default;
    let nested = "f([1,2,3], g(h(i)), a+b+c+d, {a,b})";
    let cases = [
        (plain(), "f('A b', \"s\", '$VAR'(1), 'a+' + '+b')", "f(A b,s,$VAR(1),a+ + +b)"),
        (WriteOptions { spacing: true, ..plain() }, "f([a,b], (c,d))", "f([a, b], (c, d))"),
        (WriteOptions { ignore_ops: true, ..plain() }, "[a+b, {x}]", "[+(a,b),{x}]"),
        (WriteOptions { priority: 699, ..plain() }, "a=b", "(a=b)"),
        (WriteOptions { max_depth: 2, ..plain() }, nested, "f([...|...],g(...),... + ...,{...})"),
        (WriteOptions { max_depth: 3, ..plain() }, nested, "f([1|...],g(h(...)),... + ... + d,{...,...})"),
    ];
    for (options, text, expected) in cases {
        assert_eq!(Bench::new(false).rewrite(text, &options), expected);
    }
    let mut bench = Bench::new(false);
    let term = bench.parse("f(X, Y, X, Z, Z)").unwrap().term;
    assert_eq!(bench.write(term, &WriteOptions::canonical()), "f(A,_,A,B,B)");
}

/// The left side of an equation, after it has been solved.
fn solved(bench: &mut Bench, equation: &str) -> Cell {
    let term = bench.parse(equation).unwrap().term;
    let [left, right] = bench.store.args_of(term, crate::term::names::functor::UNIFY).unwrap();
    assert!(bench.store.unify(left, right));
    left
}

#[test]
fn cyclic_terms_are_written_finitely() {
    let mut bench = Bench::new(false);
    let term = solved(&mut bench, "g(X, Y) = g(f(X, Y), [a|Y])");
    assert_eq!(bench.write(term, &WriteOptions::writeq()), "@(g(S_1,S_2),[S_1=f(S_1,S_2),S_2=[a|S_2]])");
    let shallow = WriteOptions { max_depth: 3, ..WriteOptions::default() };
    assert_eq!(bench.write(term, &shallow), "g(f(f(...,...),[...|...]),[a|...])");
    let term = solved(&mut bench, "X = X[1]");
    assert_eq!(bench.write(term, &WriteOptions::writeq()), "@(S_1,[S_1=S_1[1]])");
    assert_eq!(bench.write(term, &WriteOptions::canonical()), "@(S_1,[=(S_1,'$subscript'(S_1,1))])");
}

#[test]
fn a_term_too_large_to_write_is_stopped() {
    let Bench { mut store, syntax } = Bench::new(false);
    let leaf = store.new_var();
    let term = (0..100).fold(leaf, |term, _| store.named("f", &[term, term]));
    store.budget.memory_limit = 1 << 20;
    let write = |options| write_term(&mut String::new(), &store, &syntax, term, &options);
    assert_eq!(write(WriteOptions::canonical()), Err(Exhausted::Memory));
    store.budget.interrupt.store(true, Ordering::Relaxed);
    assert_eq!(write(WriteOptions::write()), Err(Exhausted::Interrupted));
}
