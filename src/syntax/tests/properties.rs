use super::lexer::{Lexer, TokenKind};
use super::*;
use crate::term::View;

/// A xorshift generator, so that every run tries the same cases.
struct Random(u64);

impl Random {
    fn bits(&mut self) -> u64 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        self.0
    }

    fn below(&mut self, count: usize) -> usize {
        (self.bits() >> 16) as usize % count
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }
}

const NAMES: &[&str] = &[
    "-",
    "-",
    "+",
    "*",
    "=",
    ":-",
    ",",
    "|",
    ";",
    "!",
    ".",
    "..",
    "/",
    "[]",
    "{}",
    "",
    "a",
    "e",
    "x1",
    "b0",
    "Inf",
    "type",
    "mod",
    "A b",
    "'",
    "\\",
    "\n",
    "é",
    "∀",
    "$subscript",
    "$",
];

/// Names that are tried less often, with a space between them.
const RARE_NAMES: &str = "$VAR $VAR \\+ ?- --> ^ : @ # /* */ % ( ) [ { \" ` _ A _a 0 1 0' e1 E x NaN dynamic mode const is \
    \0 \t \r \x1a \x7f \u{85} \u{a0} \u{ad} \u{301} e\u{301} \u{200b} \u{200d} \u{2028} \u{feff} \u{fffd} \u{10ffff} \
    ’ “ « · ª ² ٣ ǅ Ⅷ Ⓐ É ß 中 😀 ≠ ‿ ℘ +· ∀.";

/// The names for one round: few enough that the operators are often among those of a term.
fn random_names(random: &mut Random) -> Vec<String> {
    let rare: Vec<&str> = RARE_NAMES.split(' ').collect();
    let mut names: Vec<String> = [".", "-", "{}", "$subscript"].map(String::from).into();
    for _ in 0..random.pick(&[2, 6, 24]) {
        let limit = random.pick(&[0x80, 0x3000, 0x11_0000]);
        let any = char::from_u32(random.below(limit) as u32).unwrap_or(' ');
        names.push(match random.below(8) {
            0 => any.into(),
            1 => format!("{}{any}", random.pick(NAMES)),
            2 | 3 => random.pick(&rare).into(),
            _ => random.pick(NAMES).into(),
        });
    }
    names
}

fn random_term(
    bench: &mut Bench,
    random: &mut Random,
    names: &[&str],
    variables: &[Cell],
    depth: usize,
) -> Cell {
    match random.below(if depth == 0 { 7 } else { 24 }) {
        0 => Cell::int(random.pick(&[0, 1, 2, 16, -1])),
        1 => {
            let texts = ["0", "27", "-2", "-9223372036854775808", "99999999999999999999", "1r3", "-5r2"];
            let text = random.pick(&texts[..if bench.syntax.iso { 5 } else { 7 }]);
            parse_number(&mut bench.store, text).unwrap()
        }
        2 => {
            let any = Some(f64::from_bits(random.bits())).filter(|value| value.is_finite()).unwrap_or(0.0);
            let special = random.pick(&[f64::INFINITY, f64::NEG_INFINITY, f64::NAN, f64::MAX, 5e-324, 1e15]);
            bench.store.float(random.pick(&[1.0, -0.0, any, special]))
        }
        3 => random.pick(variables),
        4 if !bench.syntax.iso => bench.store.string(random.pick(names)),
        4..=6 => bench.store.atom(random.pick(names)),
        7 | 8 if !bench.syntax.iso => {
            let part = |bench: &mut Bench, random: &mut Random, deepest: usize| {
                random_term(bench, random, names, variables, deepest.min(depth - 1))
            };
            let mut args = vec![part(bench, random, 0)];
            for _ in 0..random.below(3) {
                args.extend([part(bench, random, 0), part(bench, random, depth)]);
            }
            bench.store.named("$dict", &args)
        }
        9 => {
            let [from, key] = [(); 2].map(|()| random_term(bench, random, names, variables, depth - 1));
            let selector = bench.store.named(random.pick(&["$field", "$function"]), &[key]);
            bench.store.named("$subscript", &[from, selector])
        }
        _ => {
            let arity = random.pick(&[1, 1, 1, 2, 2, 2, 3]);
            let args: Vec<Cell> =
                (0..arity).map(|_| random_term(bench, random, names, variables, depth - 1)).collect();
            bench.store.named(random.pick(names), &args)
        }
    }
}

/// Whether two terms are the same but for their variables, which `pairs` matches one to one.
fn is_variant(store: &Store, a: Cell, b: Cell, pairs: &mut Vec<(Cell, Cell)>) -> bool {
    match (store.view(a), store.view(b)) {
        (View::Var(_), View::Var(_)) => {
            let pair = (store.deref(a), store.deref(b));
            pairs.push(pair);
            pairs.iter().all(|other| (other.0 == pair.0) == (other.1 == pair.1))
        }
        (View::Compound(f, xs), View::Compound(g, ys)) => {
            f == g && xs.iter().zip(ys).all(|(&x, &y)| is_variant(store, x, y, pairs))
        }
        (View::Float(x), View::Float(y)) => x.to_bits() == y.to_bits(),
        _ => store.identical(a, b),
    }
}

/// `ROUNDS=200000` makes it try a hundred times as much.
#[test]
fn what_is_written_reads_back_under_any_operators() {
    let (mut random, mut wrong) = (Random(1), Vec::new());
    for round in 0..std::env::var("ROUNDS").map_or(2_000, |rounds| rounds.parse().unwrap()) {
        let mut bench = Bench::new(round % 2 == 0);
        let names = random_names(&mut random);
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        let mut ops = Vec::new();
        for _ in 0..random.below(names.len() * 2) {
            let priority = random.pick(&[0, 1, 200, 200, 500, 700, 999, 1000, 1001, 1200]);
            let (specifier, name) = (random.pick(&Specifier::ALL), random.pick(&names));
            if Operators::allows(bench.store.intern(name), priority, specifier) {
                ops.push((priority, specifier, name));
            }
        }
        let mut bench = bench.with(&ops);
        // `writeq/1` writes `'$VAR'(1)` as a variable on purpose.
        let writeq = WriteOptions { numbervars: !names.contains(&"$VAR"), ..WriteOptions::writeq() };
        for _ in 0..30 {
            let (variables, depth) =
                ([bench.store.new_var(), bench.store.new_var()], random.pick(&[2, 3, 3, 4]));
            let term = random_term(&mut bench, &mut random, &names, &variables, depth);
            for options in [&writeq, &WriteOptions::canonical()] {
                let text = bench.write(term, options);
                let read = bench.parse(&format!("{text} ."));
                if !read.is_ok_and(|read| is_variant(&bench.store, term, read.term, &mut Vec::new())) {
                    let expected = bench.write(term, &WriteOptions::canonical());
                    wrong.push(format!("{text} is not {expected} in round {round} under {ops:?}"));
                }
            }
        }
    }
    wrong.sort_by_key(String::len);
    assert!(wrong.is_empty(), "{} wrong, such as\n{}", wrong.len(), wrong[..wrong.len().min(20)].join("\n"));
}

const PIECES: &[&str] = &[
    "0", "1", "16", "'", "'", "\"", "\\", ".", ". ", " ", "\n", "a", "e", "x", "X", "_", "(", ")", "[", "]",
    "{", "}", ",", "|", "-", "+", "/", "*", "%", ":-", "type ", "r", ":", "é", "’", "\u{1}",
];

/// Where the first full stop ends, if the tokens up to it are sound.
fn first_stop(text: &str, iso: bool) -> Option<usize> {
    let mut lexer = Lexer::new(text, 0, iso);
    let mut tokens =
        std::iter::from_fn(|| lexer.token().ok().filter(|token| token.kind != TokenKind::EndOfText));
    tokens.find(|token| token.kind == TokenKind::Stop).map(|token| token.end)
}

#[test]
fn any_text_is_read_to_its_end_and_scanned_as_it_is_read() {
    let mut random = Random(2);
    for iso in [false, true] {
        let Bench { mut store, syntax } = Bench::new(iso);
        for _ in 0..50_000 {
            let text = (0..random.below(12)).map(|_| random.pick(PIECES)).collect::<String>() + " .\n";
            if let Some(end) = first_stop(&text, iso) {
                assert_eq!(ClauseScanner::default().scan(&text, &syntax), Some(end), "{text:?}");
            }
            let (mut reader, mut offset) = (Reader::new(&text).with_spans(Default::default()), 0);
            if random.below(2) == 0 {
                reader = reader.of_program();
            }
            while let Some(result) = reader.read(&mut store, &syntax).transpose() {
                let span = result.map_or_else(|error| error.span, |read| read.span);
                assert!(reader.offset() > offset && text.get(span).is_some(), "{text:?}");
                offset = reader.offset();
            }
        }
    }
}

#[test]
fn terms_a_million_deep_need_no_stack() {
    let shapes = [("f(", ",b)"), ("[", "]"), ("{", "}"), ("a,", ""), ("", "-1"), ("- ", ""), ("", "[1]")];
    let test = move || {
        for (before, after) in shapes {
            let text = format!("{}(-){}", before.repeat(1_000_000), after.repeat(1_000_000));
            let text = if before == "- " { text } else { text.replace("(-)", "a") };
            assert!(Bench::new(false).rewrite(&text, &WriteOptions::writeq()) == text, "{before}a{after}");
        }
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(test).unwrap().join().unwrap();
}
