//! A pattern of PCRE, as the engine has to be given it where the two differ.

use super::ends::{LOOSE_END, STRICT_END};

/// The pattern in the engine's syntax. Without `is_unicode`, classes such as `\w` have only ASCII.
pub fn translate(pattern: &str, is_unicode: bool) -> Result<String, &'static str> {
    let (mut out, mut rest) = (String::new(), pattern);
    let (mut is_in_class, mut is_repeated) = (false, false);
    while let Some(c) = next(&mut rest) {
        let follows_repeat = std::mem::take(&mut is_repeated);
        match c {
            '\\' => match next(&mut rest).ok_or("the pattern ends with a backslash")? {
                'Q' => {
                    let (quoted, after) = rest.split_once("\\E").unwrap_or((rest, ""));
                    quoted.chars().for_each(|c| literal(&mut out, c));
                    rest = after;
                }
                'Z' | 'z' if is_in_class => return Err("an anchor cannot stand in a class"),
                'Z' => out.push_str(LOOSE_END),
                'z' => out.push_str(STRICT_END),
                '1'..='9' | 'g' | 'k' => return Err(NO_BACK_REFERENCES),
                'b' if is_in_class => literal(&mut out, '\x08'),
                'p' | 'P' | 'x' if let Some(end) = rest.find('}').filter(|_| rest.starts_with('{')) => {
                    let at = pattern.len() - rest.len();
                    out.push_str(&pattern[at - 2..=at + end]);
                    rest = &rest[end + 1..];
                }
                letter if let Some(meaning) = escape(letter, is_unicode) => out.push_str(meaning),
                letter if letter.is_ascii_alphanumeric() => out.extend(['\\', letter]),
                other => literal(&mut out, other),
            },
            '[' if is_in_class => match rest.find(":]").filter(|_| rest.starts_with(':')) {
                Some(end) => {
                    out.extend(["[", &rest[..end + 2]]);
                    rest = &rest[end + 2..];
                }
                None => literal(&mut out, c),
            },
            '[' => {
                // A bracket that comes first stands for itself.
                let start = ["^]", "^", "]"].into_iter().find(|&it| rest.starts_with(it)).unwrap_or_default();
                out.extend(["[", start]);
                (is_in_class, rest) = (true, &rest[start.len()..]);
            }
            '&' | '~' | ' ' | '#' if is_in_class => literal(&mut out, c),
            '-' if is_in_class && out.ends_with('-') => literal(&mut out, c),
            _ if is_in_class => {
                out.push(c);
                is_in_class = c != ']';
            }
            '(' if rest.starts_with("?P=") => return Err(NO_BACK_REFERENCES),
            '(' if ["?=", "?!", "?<=", "?<!"].iter().any(|it| rest.starts_with(it)) => {
                return Err("look-around is not supported, so that matching takes linear time");
            }
            '(' if rest.starts_with("?R") => return Err("recursion is not supported"),
            '+' if follows_repeat => return Err("possessive quantifiers are not supported"),
            '{' => match rest.split_once('}').filter(|(counts, _)| is_count(counts)) {
                Some((counts, after)) => {
                    out.extend(["{", counts, "}"]);
                    (is_repeated, rest) = (true, after);
                }
                None => literal(&mut out, c),
            },
            _ => {
                out.push(c);
                is_repeated = matches!(c, '*' | '+' | '?');
            }
        }
    }
    Ok(out)
}

const NO_BACK_REFERENCES: &str = "back-references are not supported, so that matching takes linear time";

fn next(rest: &mut &str) -> Option<char> {
    let first = rest.chars().next()?;
    *rest = &rest[first.len_utf8()..];
    Some(first)
}

fn literal(out: &mut String, c: char) {
    out.push_str(&format!("\\x{{{:x}}}", u32::from(c)));
}

fn is_count(text: &str) -> bool {
    let (least, most) = text.split_once(',').unwrap_or((text, ""));
    !least.is_empty() && least.bytes().chain(most.bytes()).all(|byte| byte.is_ascii_digit())
}

fn escape(letter: char, is_unicode: bool) -> Option<&'static str> {
    Some(match letter {
        'e' => "\\x1b",
        '0' => "\\x00",
        'h' => "[\\t\\p{Zs}]",
        'H' => "[^\\t\\p{Zs}]",
        'v' => "[\\n-\\r\\x{85}\\x{2028}\\x{2029}]",
        'R' => "(?:\\r\\n|[\\n-\\r\\x{85}\\x{2028}\\x{2029}])",
        'N' => "[^\\n]",
        _ if is_unicode => return None,
        'd' => "[0-9]",
        'D' => "[^0-9]",
        'w' => "[[:word:]]",
        'W' => "[[:^word:]]",
        's' => "[[:space:]]",
        'S' => "[[:^space:]]",
        'b' => "(?-u:\\b)",
        'B' => "(?-u:\\B)",
        _ => return None,
    })
}
