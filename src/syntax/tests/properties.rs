use super::lexer::{Kind, Lexer};
use super::*;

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

fn random_term(bench: &mut Bench, random: &mut Random, variables: &[Cell], depth: usize) -> Cell {
    match random.below(if depth == 0 { 7 } else { 24 }) {
        0 | 1 => Cell::int(random.pick(&[0, 1, 2, 16, -1])),
        2 => {
            let any = Some(f64::from_bits(random.bits())).filter(|value| value.is_finite()).unwrap_or(0.0);
            bench.store.float(random.pick(&[1.0, -0.0, any]))
        }
        3 => random.pick(variables),
        4 if !bench.syntax.iso => bench.store.string(random.pick(NAMES)),
        4..=6 => bench.store.atom(random.pick(NAMES)),
        _ => {
            let arity = random.pick(&[1, 1, 1, 2, 2, 2, 3]);
            let args: Vec<Cell> =
                (0..arity).map(|_| random_term(bench, random, variables, depth - 1)).collect();
            bench.store.named(random.pick(NAMES), &args)
        }
    }
}

#[test]
fn what_is_written_reads_back_under_any_operators() {
    let mut random = Random(1);
    for round in 0..2_000 {
        let mut bench = Bench::new(round % 2 == 0);
        let mut ops = Vec::new();
        for _ in 0..random.below(30) {
            let priority = random.pick(&[0, 1, 200, 200, 500, 700, 999, 1000, 1001, 1200]);
            let (specifier, name) = (random.pick(&Specifier::ALL), random.pick(NAMES));
            if Operators::allows(bench.store.intern(name), priority, specifier) {
                ops.push((priority, specifier, name));
            }
        }
        let mut bench = bench.with(&ops);
        for _ in 0..30 {
            let variables = [bench.store.new_var(), bench.store.new_var()];
            let term = random_term(&mut bench, &mut random, &variables, 3);
            let expected = bench.write(term, &WriteOptions::canonical());
            let variable_names = variables.map(|var| (format!("_{}", var.index()), var)).to_vec();
            for options in [WriteOptions::writeq(), WriteOptions::canonical()] {
                let text =
                    bench.write(term, &WriteOptions { variable_names: variable_names.clone(), ..options });
                let read =
                    bench.parse(&text).unwrap_or_else(|error| panic!("{text} {error:?} {expected} {ops:?}"));
                for variable in read.variables {
                    let (_, original) =
                        variable_names.iter().find(|(name, _)| *name == variable.name).unwrap();
                    bench.store.bind(variable.cell, *original);
                }
                assert!(bench.store.identical(term, read.term), "{text} is not {expected} under {ops:?}");
            }
        }
    }
}

const PIECES: &[&str] = &[
    "0", "1", "16", "'", "'", "\"", "\\", ".", ". ", " ", "\n", "a", "e", "x", "X", "_", "(", ")", "[", "]",
    "{", "}", ",", "|", "-", "+", "/", "*", "%", ":-", "type ", "é", "’", "\u{1}",
];

/// Where the first full stop ends, if the tokens up to it are sound.
fn first_stop(text: &str, iso: bool) -> Option<usize> {
    let mut lexer = Lexer::new(text, 0, iso);
    let mut tokens = std::iter::from_fn(|| lexer.token().ok().filter(|token| token.kind != Kind::EndOfText));
    tokens.find(|token| token.kind == Kind::Stop).map(|token| token.end)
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
            let (mut reader, mut offset) = (Reader::new(&text).with_spans(), 0);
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
