use super::Specifier::{Fy, Xf, Xfx, Xfy, Yf, Yfx};
use super::*;
use crate::term::Exhausted;

fn reads(mut bench: Bench, table: &str) {
    bench.check(&WriteOptions::canonical(), table);
}

#[test]
fn everyday_syntax() {
    reads(
        Bench::new(false),
        r#"
        a :- b, c ; d -> e ⇒ :-(a,;(','(b,c),->(d,e)))
        1-2-3^4^5 ⇒ -(-(1,2),^(3,^(4,5)))
        [- 1, -1, -(1), a-1, a - -1, -1^2, +1] ⇒ [-(1),-1,-(1),-(a,1),-(a,-1),^(-1,2),+(1)]
        f(:-, a:-b, a|b, dynamic a, -) ⇒ f(:-,:-(a,b),'|'(a,b),dynamic(a),-)
        [- = -, * = *, - * a, \+ - a, - - a] ⇒ [=(-,-),=(*,*),*(-,a),\+(-(a)),-(-(a))]
        X = \+ a, b ⇒ ','(=(X,\+(a)),b)
        [a, b|[c|T]] ⇒ [a,b,c|T]
        f({a}, { }, [ ](a), g(), "s", `ab`) ⇒ f({}(a),{},[](a),g,"s",[97,98])
        [0'a, 0' , 0''', 0'\e, 16'FF, 0xff_ff, 0b11, 0o17, 1_000] ⇒ [97,32,39,27,255,65535,3,15,1000]
        [1e10, 1.5E-3, -1.0Inf, 1.5NaN] ⇒ [10000000000.0,0.0015,-1.0Inf,1.5NaN]
        [-9223372036854775808, 123456789012345678901] ⇒ [-9223372036854775808,123456789012345678901]
        'a\s\u00e9\U0001F600\x41\\101\''\c   b\⏎  c⏎' ⇒ 'a é😀AA\'bc\n'
        f(é, É, 日本, ∀, +∀) /* a. */ % b ⇒ f(é,É,日本,∀,+∀)
        a = b = c ⇒ operator_clash
        [a|b|c] ⇒ list_rest
        1.0e400 ⇒ float_overflow
        '\xD800\' ⇒ illegal_character_code
        a. b ⇒ end_of_clause_expected
        "#,
    );
    assert_eq!(Bench::new(false).rewrite("a\u{a0}=\x0cb.\u{a0}", &WriteOptions::writeq()), "a=b");
}

#[test]
fn state_syntax() {
    reads(
        Bench::new(false),
        r"
        A[I][J+1] := t[0] ⇒ :=('$subscript'('$subscript'(A,I),+(J,1)),'$subscript'(t,0))
        f(X=[1], -[2], a is[3], - X[1]) ⇒ f(=(X,[1]),-([2]),is(a,[3]),-('$subscript'(X,1)))
        A [1] ⇒ operator_expected
        [a][1] ⇒ operator_expected
        'a'[1] ⇒ operator_expected
        A[1,2] ⇒ operator_expected
        :- type hole = 0..14 ⇒ :-(type(=(hole,..(0,14))))
        :- const c : list(a-b) = [] ⇒ :-(const(=(:(c,list(-(a,b))),[])))
        :- mode p(in), q(+) ⇒ :-(mode(','(p(in),q(+))))
        :- mode is(in, in) ⇒ :-(mode(is(in,in)))
        :- mode(x), foo ⇒ :-(','(mode(x),foo))
        :- type - a ⇒ :-(-(type,a))
        :- type ⇒ :-(type)
        :- a, type b ⇒ operator_expected
        a :- type b ⇒ operator_expected
        ",
    );
    reads(
        Bench::new(true),
        "A[1] ⇒ operator_expected\n:- type a ⇒ operator_expected\na := b ⇒ operator_expected",
    );
}

#[test]
fn standard_syntax() {
    reads(
        Bench::new(true),
        r#"
        f(- 1, '-'1, - /**/1, -(1), - (1), + 1) ⇒ f(-1,-1,-1,-(1),-(1),+(1))
        f(-, [-|-], (-), {-}, (-)=(-)) ⇒ f(-,'.'(-,-),-,{}(-),=(-,-))
        "a" ⇒ '.'(97,[])
        f(16'mod'2, 0xamod 2, 0'\⏎+'1, 0''', 'a\⏎ b') ⇒ f(mod(16,2),mod(10,2),+(0,1),39,'a b')
        * = * ⇒ operator_clash
        - - ⇒ operator_clash
        1 = \+1 ⇒ operator_clash
        f(a:-b) ⇒ operator_clash
        [:- a] ⇒ operator_clash
        (a|b) ⇒ operator_expected
        f() ⇒ cannot_start_term
        1e10 ⇒ operator_expected
        1_000 ⇒ operator_expected
        0'' ⇒ operator_expected
        '\e' ⇒ undefined_char_escape
        '\141' ⇒ undefined_char_escape
        'a⏎b' ⇒ unclosed_quote
        `a` ⇒ back_quoted_string
        "#,
    );
    let ops = [(9, Fy, "fy"), (9, Yf, "yf"), (9, Xfy, "xfy"), (9, Yfx, "yfx"), (9, Xf, "e"), (9, Xfx, "")];
    reads(
        Bench::new(true).with(&ops).with(&[(9, Fy, "f"), (9, Yf, "f"), (9, Fy, "p"), (9, Yfx, "p")]),
        r"
        fy 1 yf ⇒ fy(yf(1))
        fy 1 yfx 2 ⇒ fy(yfx(1,2))
        1 xfy 2 yfx 3 ⇒ xfy(1,yfx(2,3))
        f 0 f ⇒ f(f(0))
        g(1e-9, 1.0e-9, 1.0e- 9, 0''1) ⇒ g(-(e(1),9),1.0e-9,-(e(1.0),9),''(0,1))
        f f ⇒ operator_clash
        1 p p p 2 ⇒ operator_clash
        1 e e ⇒ operator_clash
        ",
    );
}

#[test]
fn numbers_alone() {
    let cases = [
        (" 0'a", Some("97"), Some("97")),
        ("/**/ -0x1", Some("-1"), Some("-1")),
        ("- 1", None, Some("-1")),
        ("+1", Some("1"), None),
        ("1e1", Some("10.0"), None),
        ("-/**/1", None, None),
        ("3 ", None, None),
        ("3.", None, None),
        ("", None, None),
    ];
    for (text, everyday, standard) in cases {
        for (iso, expected) in [(false, everyday), (true, standard)] {
            let mut bench = Bench::new(iso);
            let number = parse_number(&mut bench.store, text).ok();
            assert_eq!(number.map(|n| bench.write(n, &WriteOptions::write())).as_deref(), expected, "{text}");
        }
    }
}

#[test]
fn an_error_points_at_its_cause_and_the_next_clause_is_read() {
    // The culprit is between « and ».
    let cases = [
        ("p(«‘»a’).", "curly quote"),
        ("p(«'»a).", "never closed"),
        ("p(«'»a),\n  q('b').", "never closed"),
        ("p :- write(«\"»a),\n  write(\"b\").", "never closed"),
        ("p(a«)»\nq(b).", "full stop is missing"),
        ("p :- «a»\n:- b.", "full stop is missing"),
        ("p :-\n  «a»\n  b.", "comma or a full stop"),
        ("p(a, «[»1, 2).", "never closed"),
        ("p :- q«(»a, r(b).", "never closed"),
        ("p(a)«)».", "never opened"),
        ("p(x «y», 'a. b', 0'., 1.5).", "operator or a comma"),
        ("p :- a, «,» b.", "term is missing"),
        ("p :- a,«.»", "clause ends"),
        ("p :- X = a «=» b.", "priority"),
        ("p :- write« (»a).", "space separates"),
        ("p :- «Goal»(a).", "variable cannot"),
        ("p(a)«.»q(b).", "no space after"),
        ("p('C:«\\w»ork. x').", "not an escape"),
        ("p(«\u{1}»).", "U+0001"),
    ];
    for (marked, words) in cases {
        for iso in [false, true] {
            let mut bench = Bench::new(iso);
            let text = marked.replace(['«', '»'], "") + "\nnext('a', \"b\").\n";
            let mut reader = Reader::new(&text);
            let error = reader.read(&mut bench.store, &bench.syntax).unwrap_err();
            let span = marked.find('«').unwrap()..marked.find('»').unwrap() - '«'.len_utf8();
            assert!(error.span == span && error.message.contains(words), "{marked}: {error:?}");
            let next = Reader::at(&text, reader.offset()).read(&mut bench.store, &bench.syntax);
            assert_eq!(&text[next.unwrap().unwrap().span], "next('a', \"b\").", "{marked}");
        }
    }
}

#[test]
fn the_end_of_the_text_is_reported_once() {
    let Bench { mut store, syntax } = Bench::new(false);
    for (text, span) in [("p /* a.\nq.", 2..4), ("p(a)  ", 3..4), ("p('a", 2..3), ("p :- ", 2..4)] {
        let mut reader = Reader::new(text);
        assert_eq!(reader.read(&mut store, &syntax).unwrap_err().span, span, "{text}");
        assert!(reader.read(&mut store, &syntax).unwrap().is_none());
    }
}

#[test]
fn variables_are_listed_in_order() {
    let variables = Bench::new(false).parse("f(Y, _, _X, Y, _)").unwrap().variables;
    let found: Vec<_> = variables.iter().map(|var| (var.name.as_str(), var.occurrences)).collect();
    assert_eq!(found, [("Y", 2), ("_X", 1)]);
}

#[test]
fn every_argument_has_its_span() {
    let Bench { mut store, syntax } = Bench::new(false);
    let text = "p(-1, [a, b]) :- \\+ (X[i]).";
    let mut reader = Reader::new(text).with_spans(Default::default());
    let mut work = vec![reader.read(&mut store, &syntax).unwrap().unwrap().term];
    let (spans, mut found) = (reader.into_spans(), Vec::new());
    while let Some(term) = work.pop() {
        for place in store.places(term).iter() {
            found.push(&text[spans.of(&store, place.reference()).unwrap()]);
            work.extend(Some(store.get(place)).filter(|arg| arg.is_compound()));
        }
    }
    assert_eq!(
        found.join(" ¦ "),
        "p(-1, [a, b]) ¦ \\+ (X[i]) ¦ (X[i]) ¦ X ¦ i ¦ -1 ¦ [a, b] ¦ a ¦ b] ¦ b ¦ ]"
    );
}

#[test]
fn characters_are_converted_outside_quotes() {
    let mut bench = Bench::new(true);
    bench.syntax.set_conversion('＆', ',');
    assert_eq!(bench.rewrite("f(a＆'＆'＆0'＆).", &WriteOptions::write()), "f(a,＆,65286)");
    assert_eq!(bench.parse("f(a＆b c)").unwrap_err().span, 8..9);
    bench.syntax.char_conversion = false;
    assert!(bench.parse("f(a＆b)").is_err());
}

#[test]
fn the_scanner_waits_for_a_whole_clause() {
    let syntax = Bench::new(false).syntax;
    for clause in
        ["a.", "X =.. Y, 'a. '' b. ', \"\\\". \".", "0'., 0''', 16'f, 1.5 /* . */ % .\n.", "'\\x41\\'."]
    {
        let (text, mut scanner) = (format!("{clause}\n"), ClauseScanner::default());
        assert!(
            (0..=clause.len()).all(|length| scanner.scan(&text[..length], &syntax).is_none()),
            "{clause}"
        );
        assert!(scanner.ends_with_stop());
        assert_eq!(scanner.scan(&text, &syntax), Some(clause.len()));
    }
    for (text, blank) in [(" /* a */ % b", true), ("/* a", false), ("/ ", false), ("/**/a % b", false)] {
        let mut scanner = ClauseScanner::default();
        assert_eq!((scanner.scan(text, &syntax), scanner.is_blank()), (None, blank), "{text}");
    }
}

#[test]
fn reading_respects_the_memory_limit() {
    let mut bench = Bench::new(false);
    bench.store.budget.memory_limit = 100_000;
    for text in ["(".repeat(50_000), format!("`{}`", "a".repeat(50_000)), "a".repeat(500_000)] {
        assert_eq!(bench.parse(&text).unwrap_err().exhausted, Some(Exhausted::Memory));
    }
}
