//! The classes of characters, and the names that they make.

use unicode_ident::{is_xid_continue, is_xid_start};

#[inline]
pub fn is_layout(c: char) -> bool {
    c.is_whitespace() || c == '\u{feff}'
}

/// Whether a character can continue a variable, or an atom that starts with a letter.
#[inline]
pub fn is_alphanumeric(c: char) -> bool {
    is_xid_continue(c)
}

#[inline]
pub fn starts_variable(c: char) -> bool {
    c == '_' || c.is_uppercase() && is_xid_start(c)
}

#[inline]
pub fn starts_word(c: char) -> bool {
    is_xid_start(c) && !c.is_uppercase()
}

#[inline]
pub fn is_symbol(c: char) -> bool {
    match c {
        '#' | '$' | '&' | '*' | '+' | '-' | '.' | '/' | ':' | '<'..='@' | '\\' | '^' | '~' => true,
        _ => !c.is_ascii() && !is_alphanumeric(c) && !is_curly_quote(c) && is_visible(c),
    }
}

pub fn is_curly_quote(c: char) -> bool {
    ('\u{2018}'..='\u{201f}').contains(&c)
}

/// Whether a character can stand for itself in quoted output.
pub fn is_visible(c: char) -> bool {
    if c.is_ascii() { !c.is_ascii_control() } else { is_alphanumeric(c) || c.escape_debug().len() == 1 }
}

/// Whether a text is an atom of letters and digits that needs no quotes.
pub fn is_word(text: &str) -> bool {
    text.starts_with(starts_word) && text.chars().all(is_alphanumeric)
}

pub fn is_variable_name(text: &str) -> bool {
    text.starts_with(starts_variable) && text.chars().all(is_alphanumeric)
}

pub fn needs_quotes(atom: &str) -> bool {
    match atom {
        "{}" | "!" | ";" => false,
        "" | "." => true,
        _ => !is_word(atom) && (atom.starts_with("/*") || !atom.chars().all(is_symbol)),
    }
}

/// Whether two tokens would read as something else without a space between these ends of them.
#[inline]
pub fn would_join(last: char, first: char) -> bool {
    if first == '\'' {
        last == '\'' || last.is_ascii_digit()
    } else if is_alphanumeric(first) {
        is_alphanumeric(last)
    } else {
        is_symbol(first) && is_symbol(last)
    }
}
