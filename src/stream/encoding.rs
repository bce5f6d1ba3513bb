//! Characters as bytes.

use encoding_rs::{DecoderResult, EncoderResult, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    #[default]
    Utf8,
    Utf16Le,
    Utf16Be,
    Windows1252,
    /// Each byte is the character of that code.
    Latin1,
    /// The same, for bytes that are not meant as text.
    Octet,
    Ascii,
}

/// What some bytes decode to, and how many they are. Bad bytes are no character.
pub(super) type Decoded = (Option<char>, usize);

impl Encoding {
    /// Those that `encoding_rs` has. What it calls Latin-1 and ASCII is Windows-1252.
    pub(super) fn codec(self) -> Option<&'static encoding_rs::Encoding> {
        match self {
            Encoding::Utf8 => Some(UTF_8),
            Encoding::Utf16Le => Some(UTF_16LE),
            Encoding::Utf16Be => Some(UTF_16BE),
            Encoding::Windows1252 => Some(WINDOWS_1252),
            Encoding::Latin1 | Encoding::Octet | Encoding::Ascii => None,
        }
    }

    /// Whether it has every character, and so a byte-order mark.
    pub fn is_unicode(self) -> bool {
        self == Encoding::Utf8 || self.is_utf16()
    }

    pub fn is_utf16(self) -> bool {
        matches!(self, Encoding::Utf16Le | Encoding::Utf16Be)
    }

    /// The encoding that a byte-order mark at the start of `bytes` announces, and the mark's length.
    pub(super) fn from_mark(bytes: &[u8]) -> Option<(Encoding, usize)> {
        let (codec, length) = encoding_rs::Encoding::for_bom(bytes)?;
        let mut marked = [Encoding::Utf8, Encoding::Utf16Le, Encoding::Utf16Be].into_iter();
        Some((marked.find(|encoding| encoding.codec() == Some(codec))?, length))
    }

    /// The first character, unless the bytes stop before it does.
    #[inline]
    pub(super) fn decode_first(self, bytes: &[u8]) -> Option<Decoded> {
        let first = *bytes.first()?;
        if first.is_ascii() && !self.is_utf16() {
            return Some((Some(first.into()), 1));
        }
        match self.codec() {
            Some(codec) => decode_first(codec, bytes),
            None => Some(((self != Encoding::Ascii).then_some(first.into()), 1)),
        }
    }

    /// Appends a character, unless the encoding has no code for it.
    pub(super) fn encode(self, c: char, out: &mut Vec<u8>) -> Option<()> {
        let mut units = [0; 2];
        let units = c.encode_utf16(&mut units).iter();
        match self {
            Encoding::Utf8 => out.extend(c.encode_utf8(&mut [0; 4]).bytes()),
            Encoding::Utf16Le => out.extend(units.flat_map(|unit| unit.to_le_bytes())),
            Encoding::Utf16Be => out.extend(units.flat_map(|unit| unit.to_be_bytes())),
            _ => out.push(self.byte_of(c)?),
        }
        Some(())
    }

    /// The bytes of a text, or else the first character that has no code.
    pub fn encode_all(self, text: &str) -> Result<Vec<u8>, char> {
        let mut bytes = Vec::new();
        text.chars().try_for_each(|c| self.encode(c, &mut bytes).ok_or(c)).map(|()| bytes)
    }

    /// The text of some bytes, unless they are bad.
    pub fn decode_all(self, mut bytes: &[u8]) -> Option<String> {
        let mut text = String::new();
        while !bytes.is_empty() {
            let (c, length) = self.decode_first(bytes)?;
            text.push(c?);
            bytes = &bytes[length..];
        }
        Some(text)
    }

    /// Whether the encoding has a code for a character.
    pub fn holds(self, c: char) -> bool {
        self.is_unicode() || self.byte_of(c).is_some()
    }

    /// The code of a character, where each has one byte.
    fn byte_of(self, c: char) -> Option<u8> {
        let Some(codec) = self.codec().filter(|_| !c.is_ascii()) else {
            return c.try_into().ok().filter(|_| c.is_ascii() || self != Encoding::Ascii);
        };
        let (mut encoder, mut byte) = (codec.new_encoder(), [0]);
        let (result, ..) =
            encoder.encode_from_utf8_without_replacement(c.encode_utf8(&mut [0; 4]), &mut byte, true);
        (result == EncoderResult::InputEmpty).then_some(byte[0])
    }

    /// What people call it.
    pub fn title(self) -> &'static str {
        match self {
            Encoding::Utf8 => "UTF-8",
            Encoding::Utf16Le | Encoding::Utf16Be => "UTF-16",
            Encoding::Windows1252 => "Windows-1252",
            Encoding::Latin1 | Encoding::Octet => "Latin-1",
            Encoding::Ascii => "ASCII",
        }
    }
}

/// The decoder gets one byte at a time, so that it stops after one character.
fn decode_first(codec: &'static encoding_rs::Encoding, bytes: &[u8]) -> Option<Decoded> {
    let (mut decoder, mut text) = (codec.new_decoder_without_bom_handling(), [0; 8]);
    bytes.chunks(1).zip(1..).find_map(|(byte, length)| {
        match decoder.decode_to_utf8_without_replacement(byte, &mut text, false) {
            (DecoderResult::Malformed(bad, _), ..) => Some((None, bad.into())),
            (.., written) => Some((Some(str::from_utf8(&text[..written]).ok()?.chars().next()?), length)),
        }
    })
}
