//! Program files, as people's editors save them.

use std::fmt;

use super::Encoding;
use crate::error::Span;

/// What Windows-1252 has from 0x80 to 0x9f. Elsewhere it is Latin-1.
const WINDOWS_1252: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";

/// A guess that had to be made to read a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceWarning {
    /// The first character that was guessed, in the decoded text.
    pub span: Span,
    pub message: &'static str,
    pub hint: &'static str,
}

/// A file is binary, and not a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NotText {
    /// The first line that shows it, and the byte there.
    pub line: usize,
    pub byte: u8,
}

impl fmt::Display for NotText {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "it is a binary file, not text: line {} has the byte {:#04x}", self.line, self.byte)
    }
}

/// The text of a program file, with every line where it was and ended by LF alone.
pub fn decode_source(bytes: impl Into<Vec<u8>>) -> Result<(String, Option<SourceWarning>), NotText> {
    let mut bytes = bytes.into();
    let (encoding, mark) = Encoding::from_mark(&bytes).unwrap_or((Encoding::Utf8, 0));
    bytes.drain(..mark);
    let (text, guessed) = match encoding {
        Encoding::Utf8 => match String::from_utf8(bytes) {
            Ok(text) => (text, false),
            Err(error) => (error.as_bytes().iter().map(|&byte| windows_1252(byte)).collect(), true),
        },
        _ => (decode_all(&bytes, encoding), false),
    };
    let text = tidy_source(text);
    // Text that is not even UTF-8 gets less benefit of the doubt.
    let odd =
        if guessed { text.find(|c| matches!(c, '\0'..='\x06' | '\x0e'..='\x19')) } else { text.find('\0') };
    if let Some(at) = odd {
        return Err(NotText { line: text[..at].matches('\n').count() + 1, byte: text.as_bytes()[at] });
    }
    let guess = if guessed { text.char_indices().find(|(_, c)| !c.is_ascii()) } else { None };
    let warning = guess.map(|(at, c)| SourceWarning {
        span: at..at + c.len_utf8(),
        message: "this file is not UTF-8, so it is read as Windows-1252",
        hint: "save it as UTF-8",
    });
    Ok((text, warning))
}

fn windows_1252(byte: u8) -> char {
    let special = (0x80..0xa0).contains(&byte).then(|| WINDOWS_1252.chars().nth(usize::from(byte - 0x80)));
    special.flatten().unwrap_or(byte.into())
}

fn decode_all(mut bytes: &[u8], encoding: Encoding) -> String {
    let mut text = String::with_capacity(bytes.len() / 2);
    while let Some((c, length)) = encoding.decode(bytes) {
        text.push(c);
        bytes = &bytes[length..];
    }
    // What is left is half a character, or a closing Ctrl-Z that was added as one byte.
    text.extend((!matches!(bytes, [] | [0x1a])).then_some(char::REPLACEMENT_CHARACTER));
    text
}

/// Mends line ends, and drops a byte-order mark, a closing Ctrl-Z and what a `#!` line says.
pub fn tidy_source(mut text: String) -> String {
    text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n");
    }
    if text.trim_end().ends_with('\x1a') {
        text.truncate(text.trim_end().trim_end_matches('\x1a').len());
    }
    if text.starts_with("#!") {
        text.drain(..text.find('\n').unwrap_or(text.len()));
    }
    text
}
