//! Program files, as people's editors save them.

use std::fmt;

use encoding_rs::DecoderResult;

use super::Encoding;
use crate::error::Source;

/// A file is binary, and not a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NotText {
    /// The first line that has a zero byte.
    pub line: usize,
}

impl fmt::Display for NotText {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "it is a binary file, not text: line {} has the byte 0x00; a file in UTF-16 needs a byte-order mark",
            self.line
        )
    }
}

/// The bytes of a program, and the encoding that they are read in.
pub struct Encoded {
    bytes: Vec<u8>,
    encoding: Encoding,
}

impl Encoded {
    /// A byte-order mark overrules the encoding that is given.
    pub fn new(mut bytes: Vec<u8>, encoding: Encoding) -> Encoded {
        let (encoding, mark) = Encoding::from_mark(&bytes).unwrap_or((encoding, 0));
        bytes.drain(..mark);
        if encoding.is_utf16() && bytes.len() % 2 == 1 {
            // A closing Ctrl-Z may have been added as one byte.
            bytes.pop_if(|last| *last == 0x1a);
        }
        Encoded { bytes, encoding }
    }

    pub fn encoding(&self) -> Encoding {
        self.encoding
    }

    /// Whether there is no other way to read it, now that a directive in it has been understood.
    pub fn is_settled(&self) -> bool {
        self.encoding.is_utf16() || self.bytes.is_ascii()
    }

    /// Keeps the bytes only if they may have to be decoded again.
    pub fn without_spare_bytes(self) -> Encoded {
        if self.is_settled() { Encoded { bytes: Vec::new(), ..self } } else { self }
    }

    /// The text, with every line where it was and ended by LF alone.
    pub fn decode(&self, name: String) -> Result<Source, NotText> {
        let pieces = pieces(&self.bytes, self.encoding);
        if let Some(at) = pieces.iter().position(|piece| piece.contains('\0')) {
            let before = pieces[..=at].concat();
            return Err(NotText {
                line: before.chars().take_while(|&c| c != '\0').filter(|&c| c == '\n').count() + 1,
            });
        }
        // No text has a zero, so that marks the bad bytes while the text is tidied.
        let mut source = Source::new(name, tidy_source(pieces.join("\0")));
        if pieces.len() > 1 {
            let marks = source.text.match_indices('\0').enumerate();
            let growth = char::REPLACEMENT_CHARACTER.len_utf8() - 1;
            source.bad_bytes = marks.map(|(earlier, (at, _))| at + earlier * growth).collect();
            source.text = source.text.replace('\0', "\u{fffd}");
        }
        Ok(source)
    }

    /// The source that is `old` up to an offset after an ASCII character, and in another encoding from there.
    /// Neither encoding may be UTF-16.
    pub fn switch(&mut self, encoding: Encoding, old: &Source, offset: usize) -> Result<Source, NotText> {
        self.encoding = encoding;
        let new = self.decode(old.name.clone())?;
        // The two texts have the same ASCII characters.
        let passed = old.text[..offset].bytes().filter(u8::is_ascii).count();
        let ends = new.text.bytes().zip(1..).filter(|(byte, _)| byte.is_ascii());
        let rest = ends.take(passed).last().map_or(0, |(_, end)| end);
        let mut source = Source::new(new.name, [&old.text[..offset], &new.text[rest..]].concat());
        source.bad_bytes.extend(old.bad_bytes.iter().filter(|&&at| at < offset));
        source.bad_bytes.extend(new.bad_bytes.iter().filter_map(|at| Some(at.checked_sub(rest)? + offset)));
        Ok(source)
    }
}

/// The stretches of text between the bad bytes.
fn pieces(mut bytes: &[u8], encoding: Encoding) -> Vec<String> {
    let Some(codec) = encoding.codec() else {
        let stretches = bytes.split(|byte| encoding == Encoding::Ascii && !byte.is_ascii());
        return stretches.map(|stretch| encoding_rs::mem::decode_latin1(stretch).into()).collect();
    };
    let mut decoder = codec.new_decoder_without_bom_handling();
    let (mut pieces, mut piece, mut block) = (Vec::new(), String::new(), String::with_capacity(super::BLOCK));
    loop {
        let (result, read) = decoder.decode_to_string_without_replacement(bytes, &mut block, true);
        bytes = &bytes[read..];
        piece += block.drain(..).as_str();
        if result != DecoderResult::OutputFull {
            pieces.push(std::mem::take(&mut piece));
        }
        if result == DecoderResult::InputEmpty {
            return pieces;
        }
    }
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
