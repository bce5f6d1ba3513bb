//! Regular expressions. `prelude/library/pcre.pl` has the options, and makes terms of what is found.

mod ends;
mod perl;

use std::borrow::Cow;
use std::time::Duration;

use regex_automata::meta::{Cache, Regex};
use regex_automata::util::captures::Captures;
use regex_automata::util::syntax;
use regex_automata::{Anchored, Input};

use super::strings::strict_text;
use crate::builtins::args;
use crate::error::{Exception, Formal, Result};
use crate::platform::clock;
use crate::system::{Builtin, Prolog};
use crate::term::names::{atom, functor};
use crate::term::{Cell, Store};

pub const BUILTINS: &[Builtin] = &[
    test!(
        "$regex_groups(+Pattern, +Flags, -Names)",
        groups,
        "Names has the name or the number of each group."
    ),
    test!(
        "$regex_matches(+Pattern, +Flags, +Text, +Start, +All, -Matches)",
        matches,
        "Each match is a list with a Before-Length for each group, up to the last that has taken part."
    ),
];

/// The most bytes of a pattern, and of what it compiles to.
const LONGEST_PATTERN: usize = 1 << 16;
const LARGEST_AUTOMATON: usize = 2 << 20;

/// At worst, a search takes about a nanosecond for each byte of text and each so many of its automaton.
const BYTES_PER_NANOSECOND: usize = 256;

/// So much of a search's time may be chance.
const SLACK: Duration = Duration::from_micros(20);

/// A search cannot be stopped, so none may be expected to take longer than this.
const LONGEST_SEARCH: Duration = Duration::from_secs(60);

struct Pattern {
    regex: Regex,
    cache: Cache,
    is_anchored: bool,
    /// Whether its end may also match before a last newline.
    has_loose_end: bool,
}

fn compile(store: &mut Store, pattern: &str, flags: &str) -> Result<Pattern> {
    if pattern.len() > LONGEST_PATTERN {
        return Err(Exception::representation("pattern_length"));
    }
    store.foresee(16 * pattern.len(), Duration::from_micros(pattern.len() as u64))?;
    let mut refusal = |why: &str| {
        let why = store.atom(why);
        Exception::from(Formal::Term(store.named("syntax_error", &[why])))
            .because(format!("in the pattern {pattern:.80}"))
    };
    let translated = perl::translate(pattern, flags.contains('u')).map_err(&mut refusal)?;
    let [i, m, s, x, lazy, strict] = ['i', 'm', 's', 'x', 'U', 'D'].map(|flag| flags.contains(flag));
    let syntax =
        syntax::Config::new().case_insensitive(i).multi_line(m).dot_matches_new_line(s).ignore_whitespace(x);
    let parsed =
        syntax::parse_with(&translated, &syntax.swap_greed(lazy).nest_limit(50)).map_err(|error| {
            // The last line says what is wrong, and the others quote the translated pattern.
            refusal(error.to_string().lines().last().unwrap_or_default().trim_start_matches("error: "))
        })?;
    let (settled, has_loose_end) = ends::settle(&parsed, strict).map_err(&mut refusal)?;
    let config = Regex::config().nfa_size_limit(Some(LARGEST_AUTOMATON)).hybrid_cache_capacity(256 << 10);
    let config = config.line_terminator(if has_loose_end { ends::LAST_NEWLINE } else { b'\n' });
    let built = Regex::builder().configure(config).build_from_hir(&settled);
    let regex = built.map_err(|_| refusal("the pattern is too large"))?;
    store.budget.count(4096 + regex.memory_usage());
    Ok(Pattern { cache: regex.create_cache(), regex, is_anchored: flags.contains('A'), has_loose_end })
}

fn with_pattern<T>(
    m: &mut Prolog,
    [pattern, flags]: [Cell; 2],
    work: impl FnOnce(&mut Store, &mut Pattern) -> Result<T>,
) -> Result<T> {
    let (pattern, flags) = (strict_text(m, pattern)?, strict_text(m, flags)?);
    let key = format!("/{}{flags}{pattern}", flags.len());
    let mut compiled = match m.system.prepared.take::<Pattern>(&key) {
        Some(compiled) => compiled,
        None => Box::new(compile(&mut m.store, &pattern, &flags)?),
    };
    let result = work(&mut m.store, &mut compiled);
    let bytes = compiled.regex.memory_usage() + compiled.cache.memory_usage();
    m.system.prepared.keep(key, compiled, bytes);
    result
}

fn groups(m: &mut Prolog, [pattern, flags, names]: [Cell; 3]) -> Result<bool> {
    with_pattern(m, [pattern, flags], |store, Pattern { regex, .. }| {
        let all = regex
            .group_info()
            .all_names()
            .map(|(_, number, name)| name.map_or(Cell::count(number), |it| store.atom(it)));
        let all = Vec::from_iter(all);
        let all = store.list(&all);
        Ok(store.unify(names, all))
    })
}

impl Pattern {
    /// The first match from a byte on.
    fn search(&mut self, store: &Store, text: &[u8], start: usize) -> Result<Captures> {
        let pace = 1 + self.regex.memory_usage() / BYTES_PER_NANOSECOND;
        let time_for = |bytes: usize| Duration::from_nanos((pace as u64).saturating_mul(bytes as u64));
        let slots = self.regex.memory_usage() / 16 * self.regex.group_info().slot_len() * size_of::<usize>();
        store.foresee(slots, time_for(text.len() - start))?;
        if time_for(text.len() - start) > LONGEST_SEARCH {
            return Err(Exception::from(Formal::Resource("time"))
                .because("the pattern is too large for so long a text"));
        }
        let (mut captures, anchored) =
            (self.regex.create_captures(), if self.is_anchored { Anchored::Yes } else { Anchored::No });
        let began = clock::now();
        self.regex.search_captures_with(
            &mut self.cache,
            &Input::new(text).range(start..).anchored(anchored),
            &mut captures,
        );
        // Only the clock tells whether the search has had to look far past its match.
        let [least, most] = [captures.get_match().map_or(text.len(), |it| it.end()), text.len()]
            .map(|end| time_for(64 + end - start));
        store.budget.count_time(clock::since(began).saturating_sub(SLACK).clamp(least, most));
        Ok(captures)
    }

    /// The bytes that stand for a text.
    fn haystack<'t>(&self, text: &'t str) -> Cow<'t, [u8]> {
        let line = text.strip_suffix('\n').filter(|_| self.has_loose_end);
        line.map_or(text.as_bytes().into(), |line| [line.as_bytes(), &[ends::LAST_NEWLINE]].concat().into())
    }
}

fn matches(m: &mut Prolog, [pattern, flags, text, start, all, list]: [Cell; 6]) -> Result<bool> {
    let (text, mut before) = (strict_text(m, text)?, args::count(m, start)?);
    let bounds = text.char_indices().map(|(at, _)| at).chain([text.len()]).nth(before);
    let mut at = bounds.ok_or_else(|| Exception::domain("offset", start))?;
    with_pattern(m, [pattern, flags], |store, pattern| {
        // `before` counts the characters up to the byte `counted`.
        let (mut found, mut counted) = (Vec::new(), at);
        let haystack = pattern.haystack(&text);
        while let captures = pattern.search(store, &haystack, at)?
            && let Some(whole) = captures.get_match()
        {
            before += text[std::mem::replace(&mut counted, whole.start())..whole.start()].chars().count();
            let mut groups = Vec::from_iter(captures.iter());
            groups.truncate(groups.iter().rposition(Option::is_some).map_or(0, |last| last + 1));
            store.reserve(5 * groups.len() + 2)?;
            let ranges = groups.into_iter().map(|group| {
                let chars = |from: usize, to: usize| text[from..to].chars().count();
                let range =
                    group.map_or([0; 2], |it| [before + chars(counted, it.start), chars(it.start, it.end)]);
                store.compound(functor::MINUS, &range.map(Cell::count))
            });
            let ranges = Vec::from_iter(ranges);
            found.push(store.list(&ranges));
            if all != atom::TRUE.cell() || whole.is_empty() && whole.end() == text.len() {
                break;
            }
            at = if whole.is_empty() { text.ceil_char_boundary(whole.end() + 1) } else { whole.end() };
        }
        let found = store.list(&found);
        Ok(store.unify(list, found))
    })
}
