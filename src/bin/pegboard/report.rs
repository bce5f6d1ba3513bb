//! Errors and warnings, on standard error. If that cannot be written, there is nowhere to say so.

use std::fmt::{self, Display};
use std::io::{self, IsTerminal, Write};
use std::ops::Range;

use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteError, MietteSpanContents, SourceCode,
    SourceSpan, SpanContents,
};
use pegboard::{Diagnostic, Error, Severity};

/// The most characters of a line that are shown before the culprit, and from its start on.
const BEFORE: usize = 60;
const AFTER: usize = 80;

pub fn error(error: &Error) {
    match error {
        Error::Syntax(found) => _ = diagnostic(found),
        Error::Exception { message: text, backtrace, .. } => {
            message(text);
            backtrace.iter().for_each(|frame| _ = writeln!(io::stderr(), "  in {frame}"));
        }
        _ => message(error),
    }
}

pub fn note(note: &dyn Display) {
    _ = writeln!(io::stderr(), "% {note}");
}

pub fn message(message: &dyn Display) {
    _ = writeln!(io::stderr(), "error: {message}");
}

pub fn diagnostic(diagnostic: &Diagnostic) -> io::Result<()> {
    let mut theme =
        if has_colour(&io::stderr()) { GraphicalTheme::unicode() } else { GraphicalTheme::none() };
    (theme.characters.error, theme.characters.warning) = ("error:".into(), "warning:".into());
    let handler = GraphicalReportHandler::new_themed(theme).with_wrap_lines(false).with_links(false);
    let mut text = String::new();
    if handler.render_report(&mut text, &Report::new(diagnostic)).is_err() {
        text = format!("{diagnostic}\n");
    }
    io::stderr().write_all(text.as_bytes())
}

pub fn has_colour(stream: &impl IsTerminal) -> bool {
    takes_escapes(stream) && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

pub fn takes_escapes(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("TERM").is_none_or(|name| name != "dumb")
}

/// A diagnostic, with as much of the culprit's first line as fits a screen.
#[derive(Debug)]
struct Report<'d> {
    diagnostic: &'d Diagnostic,
    excerpt: String,
    culprit: Range<usize>,
    /// The line and the column, counted from 0.
    place: (usize, usize),
}

impl Report<'_> {
    fn new(diagnostic: &Diagnostic) -> Report<'_> {
        let span = diagnostic.span();
        let (before, after) = diagnostic.text().split_at(span.start);
        let before = before.rsplit('\n').next().unwrap_or_default();
        let after = after.lines().next().unwrap_or_default();
        let start = before.char_indices().nth_back(BEFORE).map_or(0, |(at, _)| at);
        let end = after.char_indices().nth(AFTER).map_or(after.len(), |(at, _)| at);
        let (culprit, rest) = after[..end].split_at(span.len().min(end));

        let mut excerpt = String::from(if start > 0 { "..." } else { "" });
        let mut add = |text: &str| {
            excerpt.extend(text.chars().map(|c| if c.is_control() && c != '\t' { '\u{fffd}' } else { c }));
            excerpt.len()
        };
        let culprit = add(&before[start..])..add(culprit);
        add(rest);
        add(if end < after.len() {
            "..."
        } else if after.is_empty() {
            " "
        } else {
            ""
        });
        Report { diagnostic, excerpt, culprit, place: (diagnostic.line() - 1, diagnostic.column() - 1) }
    }
}

impl Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.diagnostic.message())
    }
}

impl std::error::Error for Report<'_> {}

impl miette::Diagnostic for Report<'_> {
    fn severity(&self) -> Option<miette::Severity> {
        (self.diagnostic.severity() == Severity::Warning).then_some(miette::Severity::Warning)
    }

    fn help(&self) -> Option<Box<dyn Display + '_>> {
        Some(Box::new(self.diagnostic.hint()?))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        let label = self.diagnostic.label().map(String::from);
        Some(Box::new(std::iter::once(LabeledSpan::new_primary_with_span(label, self.culprit.clone()))))
    }
}

/// Whatever is asked for, the answer is the excerpt, with the culprit's true place in its file.
impl SourceCode for Report<'_> {
    fn read_span(
        &self,
        _: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'_> + '_>, MietteError> {
        let (name, bytes, (line, column)) =
            (self.diagnostic.file().into(), self.excerpt.as_bytes(), self.place);
        Ok(Box::new(MietteSpanContents::new_named(name, bytes, (0..bytes.len()).into(), line, column, 1)))
    }
}
