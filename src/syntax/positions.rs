//! Where the parts and the comments of a clause stand, as `read_term/2` tells it.

use super::lexer::{Lexer, Token, TokenKind};
use super::{Reader, Spans, Syntax};
use crate::error::Span;
use crate::term::names::functor;
use crate::term::{Cell, Exhausted, Place, Store};

/// The numbers of the first and the last token of a part.
type Stretch = [usize; 2];

/// The tokens of a clause that has been read, with its full stop.
pub struct Outline<'t> {
    text: &'t str,
    tokens: Vec<Token<'t>>,
    /// For each token, how many characters come before its start and its end.
    offsets: Vec<[u64; 2]>,
    /// For each opening bracket, the number of the token that closes it.
    closers: Vec<usize>,
}

impl<'t> Outline<'t> {
    /// So many characters have come before the text.
    pub fn of(text: &'t str, iso: bool, mut chars: u64) -> Outline<'t> {
        let (mut lexer, mut open, mut counted) = (Lexer::new(text, 0, iso), Vec::new(), 0);
        let mut outline = Outline { text, tokens: Vec::new(), offsets: Vec::new(), closers: Vec::new() };
        while let Ok(token) = lexer.token() {
            match token.kind {
                TokenKind::Open(_) => open.push(outline.tokens.len()),
                TokenKind::Close(_) if let Some(opener) = open.pop() => {
                    outline.closers[opener] = outline.tokens.len()
                }
                _ => {}
            }
            outline.offsets.push([token.start, token.end].map(|at| {
                chars =
                    chars.wrapping_add(text[std::mem::replace(&mut counted, at)..at].chars().count() as u64);
                chars
            }));
            outline.tokens.push(token);
            outline.closers.push(usize::MAX);
            if matches!(token.kind, TokenKind::Stop | TokenKind::EndOfText) {
                break;
            }
        }
        outline
    }

    /// Each comment. Those of lines that follow each other at the margin are one.
    pub fn comments(&self) -> Vec<Span> {
        let (mut found, mut at) = (Vec::<Span>::new(), 0);
        for token in &self.tokens {
            while let Some(start) = self.text[at..token.start].find(['%', '/']).map(|start| at + start) {
                let (rest, is_line) = (&self.text[start..], self.text[start..].starts_with('%'));
                let length = if is_line {
                    rest.lines().next().map(str::len)
                } else {
                    rest[2..].find("*/").map(|it| it + 4)
                };
                at = start + length.unwrap_or(rest.len());
                let is_above = |last: &Span| {
                    self.text[last.clone()].starts_with('%')
                        && matches!(&self.text[last.end..start], "\n" | "\r\n")
                };
                match found.last_mut().filter(|last| is_line && is_above(last)) {
                    Some(last) => last.end = at,
                    None => found.push(start..at),
                }
            }
            at = token.end;
        }
        found
    }

    /// The term that `subterm_positions` gives.
    pub fn positions(&self, store: &mut Store, syntax: &Syntax) -> Result<Cell, Exhausted> {
        store.reserve(16 * self.tokens.len())?;
        let (mut reader, whole) = (Reader::new(self.text).with_spans(Spans::default()), store.new_var());
        let Ok(Some(read)) = reader.read(store, syntax) else { return Ok(whole) };
        let (spans, mut work) =
            (reader.into_spans(), vec![(read.term, [0, self.tokens.len().saturating_sub(2)], whole)]);
        while let Some((part, stretch, hole)) = work.pop() {
            let top = self.top(store, &spans, store.deref(part), stretch, &mut work);
            store.bind(hole, top);
        }
        Ok(whole)
    }

    fn stretch(&self, store: &Store, spans: &Spans, place: Place) -> Option<Stretch> {
        let span = spans.of(store, place.reference())?;
        let first = self.tokens.binary_search_by_key(&span.start, |token| token.start).ok()?;
        Some([first, self.tokens.binary_search_by_key(&span.end, |token| token.end).ok()?])
    }

    fn ends(&self, store: &mut Store, [first, last]: Stretch) -> [Cell; 2] {
        let offset = |token: usize, side: usize| self.offsets.get(token).map_or(0, |both| both[side]);
        [offset(first, 0), offset(last, 1)].map(|offset| store.big(&offset.into()))
    }

    /// The position of a dereferenced part, with a hole for that of each part inside it.
    fn top(
        &self,
        store: &mut Store,
        spans: &Spans,
        term: Cell,
        stretch: Stretch,
        work: &mut Vec<(Cell, Stretch, Cell)>,
    ) -> Cell {
        let ([first, last], [from, to]) = (stretch, self.ends(store, stretch));
        let kind = |token: usize| self.tokens.get(token).map_or(TokenKind::EndOfText, |it| it.kind);
        let mut hole = |store: &mut Store, part: Cell, stretch: Stretch| {
            let hole = store.new_var();
            work.push((part, stretch, hole));
            hole
        };
        let part_at =
            |store: &Store, place| (store.get(place), self.stretch(store, spans, place).unwrap_or([last; 2]));
        let (is_enclosed, places) = (self.closers.get(first) == Some(&last), store.places(term));
        match kind(first) {
            TokenKind::Open('(') if is_enclosed => {
                let inside = hole(store, term, [first + 1, last - 1]);
                store.named("parentheses_term_position", &[from, to, inside])
            }
            TokenKind::Quoted { quote: '"' | '`', .. } if first == last => {
                store.named("string_position", &[from, to])
            }
            _ if !term.is_compound() || first >= last => store.compound(functor::MINUS, &[from, to]),
            TokenKind::Open('{') if is_enclosed => {
                let inside = hole(store, store.get(places.at(0)), [first + 1, last - 1]);
                store.named("brace_term_position", &[from, to, inside])
            }
            TokenKind::Open('[') if is_enclosed => {
                let (mut items, mut rest, mut next) = (Vec::new(), term, first);
                while matches!(kind(next), TokenKind::Open(_) | TokenKind::Comma)
                    && store.split_list(rest).is_some()
                {
                    let (item, own) = part_at(store, store.places(rest).at(0));
                    items.push(hole(store, item, own));
                    (rest, next) = (store.deref(store.get(store.places(rest).at(1))), own[1] + 1);
                }
                let tail = if kind(next) == TokenKind::Bar {
                    hole(store, rest, [next + 1, last - 1])
                } else {
                    store.atom("none")
                };
                let items = store.list(&items);
                store.named("list_position", &[from, to, items, tail])
            }
            _ if let Some(dict) = store.as_dict(term).filter(|_| kind(first + 1) == TokenKind::Open('{')) => {
                let mut entries =
                    Vec::from_iter((0..dict.len()).map(|n| dict.entry(n).map(|it| part_at(store, it))));
                entries.sort_by_key(|[(_, key), _]| *key);
                let mut described = Vec::new();
                for [(key, keys), (value, values)] in entries {
                    let [own, colon] =
                        [[keys[0], values[1]], [keys[1] + 1; 2]].map(|it| self.ends(store, it));
                    let inside = [key, hole(store, key, keys), hole(store, value, values)];
                    described.push(store.named("key_value_position", &[&own[..], &colon, &inside].concat()));
                }
                let ([tag_from, tag_to], entries) = (self.ends(store, [first; 2]), store.list(&described));
                store.named("dict_position", &[from, to, tag_from, tag_to, entries])
            }
            _ => {
                let args = Vec::from_iter(places.iter().map(|place| part_at(store, place)));
                let name = if args[0].1[0] == first { args[0].1[1] + 1 } else { first };
                let args = Vec::from_iter(args.into_iter().map(|(arg, own)| hole(store, arg, own)));
                let ([name_from, name_to], args) = (self.ends(store, [name; 2]), store.list(&args));
                store.named("term_position", &[from, to, name_from, name_to, args])
            }
        }
    }
}
