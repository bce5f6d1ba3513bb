//! The ends of a text. In PCRE, `$` and `\Z` also match before a last newline, and the engine has no such anchor.
//!
//! So that newline is replaced by a byte that no text has, which the engine takes for the only line end. Whatever matches a
//! newline is made to match that byte too.

use regex_syntax::hir::{Capture, Class, Hir, HirKind, Look};

pub const LAST_NEWLINE: u8 = 0xFF;

/// The parser would read `\Z` and `\z` as it reads `$`, so they are written as two anchors that PCRE lacks.
pub const LOOSE_END: &str = "(?mR:$)";
pub const STRICT_END: &str = "(?mR:^)";

/// The pattern with its true anchors, and whether it has to be given [`LAST_NEWLINE`].
pub fn settle(pattern: &Hir, is_dollar_strict: bool) -> Result<(Hir, bool), &'static str> {
    let looks = pattern.properties().look_set();
    let is_loose = looks.contains(Look::EndCRLF) || looks.contains(Look::End) && !is_dollar_strict;
    if is_loose && (looks.contains(Look::StartLF) || looks.contains(Look::EndLF)) {
        return Err("the anchors of lines cannot be used with one that allows a last newline; write \\n?\\z");
    }
    Ok((rewrite(pattern, is_loose, is_dollar_strict), is_loose))
}

/// The parser has limited the depth.
fn rewrite(pattern: &Hir, is_loose: bool, is_dollar_strict: bool) -> Hir {
    let inner = |part: &Hir| rewrite(part, is_loose, is_dollar_strict);
    let or_last = |part: Hir| Hir::alternation(vec![part, Hir::literal([LAST_NEWLINE])]);
    match pattern.kind() {
        HirKind::Look(Look::StartCRLF) => Hir::look(Look::End),
        HirKind::Look(Look::EndCRLF) => Hir::look(Look::EndLF),
        HirKind::Look(Look::End) if !is_dollar_strict => Hir::look(Look::EndLF),
        HirKind::Literal(literal) if is_loose => {
            let part =
                |&byte: &u8| if byte == b'\n' { or_last(Hir::literal([byte])) } else { Hir::literal([byte]) };
            Hir::concat(literal.0.iter().map(part).collect())
        }
        HirKind::Class(class) if is_loose && has_newline(class) => or_last(pattern.clone()),
        HirKind::Repetition(repeated) => Hir::repetition(repeated.with(inner(&repeated.sub))),
        HirKind::Capture(Capture { index, name, sub }) => {
            Hir::capture(Capture { index: *index, name: name.clone(), sub: inner(sub).into() })
        }
        HirKind::Concat(parts) => Hir::concat(parts.iter().map(inner).collect()),
        HirKind::Alternation(parts) => Hir::alternation(parts.iter().map(inner).collect()),
        _ => pattern.clone(),
    }
}

fn has_newline(class: &Class) -> bool {
    match class {
        Class::Unicode(class) => class.iter().any(|it| (it.start()..=it.end()).contains(&'\n')),
        Class::Bytes(class) => class.iter().any(|it| (it.start()..=it.end()).contains(&b'\n')),
    }
}
