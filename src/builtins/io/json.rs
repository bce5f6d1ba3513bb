//! Reading JSON, and writing its strings. `prelude/library/json.pl` has the options and the layout.

use json_event_parser::{JsonEvent, LowLevelJsonParser, LowLevelJsonSerializer};

use super::stream_terms::Port;
use crate::builtins::args;
use crate::builtins::options::meaning;
use crate::builtins::text::unit::Unit;
use crate::error::{Exception, Formal, Result};
use crate::stream::Direction::{Input, Output};
use crate::stream::{Position, Stream, StreamError};
use crate::syntax::parse_number;
use crate::system::{Builtin, Prolog};
use crate::term::names::functor;
use crate::term::{Attributes, Cell, Functor, Store};

pub const BUILTINS: &[Builtin] = &[
    test!(
        "$json_value(+Stream, +Format, -Value)",
        read,
        "Reads a value, or fails at the end. Format is json(Objects, Strings, Null, True, False, TagKey, Tag)."
    ),
    test!("$json_string(+Stream, +Text)", write_string, "Writes Text as a string of JSON."),
];

type MakeText = fn(&mut Store, &str) -> Result<Cell>;

const STRINGS: &[(&str, MakeText)] = &[
    ("string", |store, text| Ok(store.string(text))),
    ("atom", |store, text| Ok(store.atom(text))),
    ("codes", |store, text| Unit::Code.list(store, text)),
];

/// What values are read as.
struct Format {
    makes_dicts: bool,
    make_text: MakeText,
    /// For `null`, `true` and `false`.
    constants: [Cell; 3],
    /// The key whose value is the tag of a dict, and the tag of one without that.
    tag_key: Cell,
    tag: Cell,
}

/// Reads the text of one value and no more, since others may follow it, and perhaps only later.
fn value_text(stream: &mut Stream, store: &Store) -> Result<(Position, String), StreamError> {
    let mut text = String::new();
    stream.read_while(&mut text, store, |text| text.ends_with([' ', '\t', '\r', '\n', '\u{feff}']))?;
    text.clear();
    let start = stream.position();
    if stream.peek_char(&store.budget)?.is_some_and(|first| first.is_alphanumeric() || first == '-') {
        let goes_on = |text: &str| text.ends_with(|c: char| c.is_alphanumeric() || "+-.".contains(c));
        return stream.read_while(&mut text, store, goes_on).map(|_| (start, text));
    }
    let (mut depth, mut is_quoted, mut is_escaped, mut spare_commas) = (0_isize, false, false, Vec::new());
    stream.read_while(&mut text, store, |text| {
        match text.as_bytes().last() {
            _ if is_escaped => is_escaped = false,
            Some(b'"') => is_quoted = !is_quoted,
            Some(b'\\') => is_escaped = is_quoted,
            Some(b'[' | b'{') if !is_quoted => depth += 1,
            Some(b']' | b'}') if !is_quoted => {
                depth -= 1;
                spare_commas.extend(last_comma(&text[..text.len() - 1]));
            }
            _ => {}
        }
        is_quoted || depth > 0
    })?;
    text.extend(stream.read_char(&store.budget)?);
    spare_commas.into_iter().for_each(|at| text.replace_range(at..=at, " "));
    Ok((start, text))
}

/// Where the parts of an array or an object have a comma after the last one, as people type them.
fn last_comma(parts: &str) -> Option<usize> {
    let before = parts.trim_ascii_end().strip_suffix(',')?;
    (!before.trim_ascii_end().ends_with(['[', '{'])).then_some(before.len())
}

fn read(m: &mut Prolog, args: &[Cell]) -> Result<bool> {
    let (port, [settings, value]) = Port::of_text(m, Input, args)?;
    let kind = Functor::new(m.store.intern("json"), 7);
    let [objects, strings, null, truth, falsehood, tag_key, tag] = m
        .store
        .args_of(settings, kind)
        .ok_or_else(|| Exception::expected(&m.store, "json_options", settings))?;
    let make_text = meaning(m, strings, STRINGS).ok_or_else(|| Exception::domain("json_string", strings))?;
    let makes_dicts = meaning(m, objects, &[("dict", ())]).is_some();
    let format = Format { makes_dicts, make_text, constants: [null, truth, falsehood], tag_key, tag };
    let (start, text) = port.with(m, |stream, store| value_text(stream, store))?;
    if text.is_empty() {
        return Ok(false);
    }
    match format.parse(&mut m.store, &text)? {
        Ok(read) => Ok(m.store.unify(value, read)),
        Err((offset, why)) => {
            let at = start.after(&text[..text.floor_char_boundary(offset)]);
            let place = port.place(m, at);
            let code = m.store.atom(if why.contains("end of file") {
                "unexpected_end_of_file"
            } else {
                "illegal_json"
            });
            let problem = m.store.named("json", &[code]);
            Err(Exception::from(Formal::Term(m.store.named("syntax_error", &[problem])))
                .because(format!("{place}: {why}")))
        }
    }
}

impl Format {
    /// The term for a text, or else where and why that is not JSON.
    fn parse(&self, store: &mut Store, text: &str) -> Result<Result<Cell, (usize, String)>> {
        let (mut parser, mut offset) = (LowLevelJsonParser::new().with_max_stack_size(usize::MAX), 0);
        // The keys and values of the open arrays and objects, and where those of each start.
        let (mut parts, mut starts) = (Vec::new(), Vec::new());
        loop {
            let step = parser.parse_next(&text.as_bytes()[offset..], true);
            offset += step.consumed_bytes;
            store.afford(
                text.len() + size_of_val(&*parts) + size_of_val(&*starts) + 16 * step.consumed_bytes,
            )?;
            store.budget.spend(64 + step.consumed_bytes)?;
            let event = match step.event {
                None => return Ok(parts.pop().ok_or((offset, "Unexpected end of file".into()))),
                Some(Err(error)) => {
                    return Ok(Err((error.location().start.offset as usize, error.message().into())));
                }
                Some(Ok(event)) => event,
            };
            let part = match event {
                JsonEvent::StartArray | JsonEvent::StartObject => {
                    starts.push(parts.len());
                    continue;
                }
                JsonEvent::EndArray | JsonEvent::EndObject => {
                    let inside = parts.split_off(starts.pop().unwrap_or_default());
                    store.reserve(3 * inside.len())?;
                    if event == JsonEvent::EndArray {
                        store.list(&inside)
                    } else {
                        self.object(store, &inside)?
                    }
                }
                JsonEvent::ObjectKey(key) => store.atom(&key),
                JsonEvent::String(text) => (self.make_text)(store, &text)?,
                JsonEvent::Number(digits) => match digits.parse::<f64>() {
                    _ if !digits.contains(['.', 'e', 'E']) => parse_number(store, &digits)?,
                    Ok(value) if value.is_finite() => store.float(value),
                    _ => {
                        return Ok(Err((
                            offset - digits.len(),
                            "This number is too large for a float".into(),
                        )));
                    }
                },
                JsonEvent::Null => self.constants[0],
                JsonEvent::Boolean(truth) => self.constants[if truth { 1 } else { 2 }],
            };
            parts.push(part);
        }
    }

    fn object(&self, store: &mut Store, parts: &[Cell]) -> Result<Cell> {
        let mut entries = parts.as_chunks::<2>().0.to_vec();
        if !self.makes_dicts {
            let members: Vec<Cell> =
                entries.iter().map(|entry| store.compound(functor::UNIFY, entry)).collect();
            let members = store.list(&members);
            return Ok(store.named("json", &[members]));
        } else if let Some(repeated) = store.sort_entries(&mut entries, |&[key, _]| key) {
            return Err(Exception::duplicate_key(store, entries[repeated][0]));
        }
        let is_tag = |&[key, value]: &[Cell; 2]| key == self.tag_key && !store.indexed(value).is_empty();
        let tag = match entries.iter().position(is_tag) {
            Some(at) => {
                let name = store.indexed(entries.remove(at)[1]).to_string();
                store.atom(&name)
            }
            None => store.copy(self.tag, Attributes::Dropped)?,
        };
        Ok(store.dict(tag, &entries)?)
    }
}

fn write_string(m: &mut Prolog, args: &[Cell]) -> Result<bool> {
    let (port, [text]) = Port::of_text(m, Output, args)?;
    let (text, mut bytes) = (args::atomic_text(m, text)?, Vec::new());
    m.store.admit_text(0, 2 * text.len())?;
    _ = LowLevelJsonSerializer::new().serialize_event(JsonEvent::String((*text).into()), &mut bytes);
    // In a page, `</script>` would end the script that the JSON stands in.
    let (written, encoding) = (String::from_utf8_lossy(&bytes).replace("</", "<\\/"), port.final_encoding(m));
    if encoding.is_unicode() {
        return port.write(m, &written);
    }
    let escape = |c: char| c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect();
    port.write(
        m,
        &String::from_iter(written.chars().map(|c| if c.is_ascii() { String::from(c) } else { escape(c) })),
    )
}
