//! Characters as bytes.

use std::char::REPLACEMENT_CHARACTER;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    /// One byte for each character.
    Latin1,
    Utf16Le,
    Utf16Be,
}

impl Encoding {
    /// The encoding that a byte-order mark at the start of `bytes` announces, and the mark's length.
    pub(super) fn from_mark(bytes: &[u8]) -> Option<(Encoding, usize)> {
        match bytes {
            [0xef, 0xbb, 0xbf, ..] => Some((Encoding::Utf8, 3)),
            [0xff, 0xfe, ..] => Some((Encoding::Utf16Le, 2)),
            [0xfe, 0xff, ..] => Some((Encoding::Utf16Be, 2)),
            _ => None,
        }
    }

    /// The first character and its length, or `None` if the bytes stop before it does. Bytes that are no
    /// character give the replacement character.
    #[inline]
    pub(super) fn decode(self, bytes: &[u8]) -> Option<(char, usize)> {
        let first = *bytes.first()?;
        match self {
            Encoding::Utf8 if !first.is_ascii() => decode_utf8(bytes),
            Encoding::Utf8 | Encoding::Latin1 => Some((first.into(), 1)),
            Encoding::Utf16Le => decode_utf16(bytes, u16::from_le_bytes),
            Encoding::Utf16Be => decode_utf16(bytes, u16::from_be_bytes),
        }
    }

    /// Appends a character, unless the encoding has no code for it.
    pub(super) fn encode(self, c: char, out: &mut Vec<u8>) -> Option<()> {
        let mut units = [0; 2];
        let units = c.encode_utf16(&mut units).iter();
        match self {
            Encoding::Utf8 => out.extend(c.encode_utf8(&mut [0; 4]).bytes()),
            Encoding::Latin1 => out.push(c.try_into().ok()?),
            Encoding::Utf16Le => out.extend(units.flat_map(|unit| unit.to_le_bytes())),
            Encoding::Utf16Be => out.extend(units.flat_map(|unit| unit.to_be_bytes())),
        }
        Some(())
    }
}

fn decode_utf8(bytes: &[u8]) -> Option<(char, usize)> {
    let bytes = &bytes[..bytes.len().min(4)];
    match bytes.utf8_chunks().next()?.valid().chars().next() {
        Some(c) => Some((c, c.len_utf8())),
        None => Some((REPLACEMENT_CHARACTER, str::from_utf8(bytes).err()?.error_len()?)),
    }
}

fn decode_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Option<(char, usize)> {
    let mut units = bytes.as_chunks().0.iter().map(|&pair| unit(pair));
    let first = units.next()?;
    let second = if (0xd800..0xdc00).contains(&first) { units.next()? } else { 0 };
    let c = char::decode_utf16([first, second]).next()?.unwrap_or(REPLACEMENT_CHARACTER);
    Some((c, c.len_utf16() * 2))
}
