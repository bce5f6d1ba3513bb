//! Errors and warnings, on standard error. If that cannot be written, there is nowhere to say so.

use std::fmt::{self, Display};
use std::io::{self, Write};
use std::ops::Range;

use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteError, MietteSpanContents, SourceCode,
    SourceSpan, SpanContents,
};
use pegboard::{Diagnostic, Error, Frame, Severity};

use crate::colour::has_colour;

/// The most characters of a line that are shown before the culprit, and from its start on.
const BEFORE: usize = 60;
const AFTER: usize = 80;

/// The most lines of a running clause that are shown.
const CLAUSE_LINES: usize = 8;

pub fn error(error: &Error) {
    match error {
        Error::Syntax(found) => _ = diagnostic(found),
        Error::Exception { message, hint, backtrace, .. } => {
            let excerpts = Excerpt::of_clause(backtrace, 0).into_iter().collect();
            _ = Report { severity: Severity::Error, message, hint: hint.as_deref(), excerpts }
                .print(backtrace);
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
    let (own, backtrace) = (Excerpt::of_diagnostic(diagnostic), diagnostic.backtrace());
    let clause = Excerpt::of_clause(&backtrace, own.span().end + 1);
    let (severity, message, hint) = (diagnostic.severity(), diagnostic.message(), diagnostic.hint());
    // A file that could not be read has nothing to show.
    let own = Some(own).filter(|_| !diagnostic.text().is_empty());
    Report { severity, message, hint, excerpts: own.into_iter().chain(clause).collect() }.print(&backtrace)
}

/// A piece of a file. Those of one report lie end to end, as if they were one text.
#[derive(Debug)]
struct Excerpt {
    file: String,
    /// The culprit's line and column, counted from 1.
    place: (usize, usize),
    text: String,
    /// Where the text and the culprit lie in the report.
    start: usize,
    culprit: Range<usize>,
    label: Option<String>,
}

impl Excerpt {
    fn of_diagnostic(diagnostic: &Diagnostic) -> Excerpt {
        let (text, culprit) = line_around(diagnostic.text(), diagnostic.span());
        let (place, label) = ((diagnostic.line(), diagnostic.column()), diagnostic.label().map(String::from));
        Excerpt { file: diagnostic.file().into(), place, text, start: 0, culprit, label }
    }

    /// The goal of the innermost clause that is in a file, or else that clause, if it still stands where it was read.
    fn of_clause(backtrace: &[Frame], start: usize) -> Option<Excerpt> {
        let frame = backtrace.iter().find(|frame| frame.file().is_some())?;
        let (file, line, column) = (frame.file()?, frame.line()?, frame.column()?);
        let (whole, offset) = (frame.text()?, frame.offset()?);
        if let Some((place, span)) = frame.goal_position().zip(frame.goal_span()) {
            let ((text, culprit), label) = (line_around(whole, span), Some("in this goal".into()));
            let culprit = start + culprit.start..start + culprit.end;
            return Some(Excerpt { file: file.into(), place, text, start, culprit, label });
        }
        let clause = whole.get(offset..)?;
        let first = clause.lines().next()?;
        let name = frame.predicate().rsplit_once('/')?.0.rsplit(':').next()?.trim_matches('\'');
        if !first.contains(name) {
            return None;
        }
        let head =
            [":-", "-->", "=>"].iter().filter_map(|neck| first.find(neck)).min().unwrap_or(first.len());
        let (mut text, culprit) = line_around(whole, offset..offset + first[..head].trim_end().len());
        let goes_on = |line: &str| !line.split(" %").next().unwrap_or(line).trim_end().ends_with('.');
        let body = clause.lines().zip(clause.lines().skip(1)).take_while(|&(previous, _)| goes_on(previous));
        body.take(CLAUSE_LINES - 1).for_each(|(_, line)| text += &format!("\n{}", line_around(line, 0..0).0));
        let (place, culprit) = ((line, column), start + culprit.start..start + culprit.end);
        Some(Excerpt { file: file.into(), place, text, start, culprit, label: Some("in this clause".into()) })
    }

    fn span(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }
}

/// As much of the culprit's first line as fits a screen, and where the culprit is in that.
fn line_around(text: &str, span: Range<usize>) -> (String, Range<usize>) {
    let (before, after) = text.split_at(span.start);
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
    (excerpt, culprit)
}

#[derive(Debug)]
struct Report<'r> {
    severity: Severity,
    message: &'r str,
    hint: Option<&'r str>,
    excerpts: Vec<Excerpt>,
}

impl Report<'_> {
    fn print(&self, backtrace: &[Frame]) -> io::Result<()> {
        let mut theme =
            if has_colour(&io::stderr()) { GraphicalTheme::unicode() } else { GraphicalTheme::none() };
        (theme.characters.error, theme.characters.warning) = ("error:".into(), "warning:".into());
        let handler = GraphicalReportHandler::new_themed(theme).with_wrap_lines(false).with_links(false);
        let mut text = String::new();
        if self.excerpts.is_empty() || handler.render_report(&mut text, self).is_err() {
            text =
                format!("{}: {self}\n", if self.severity == Severity::Warning { "warning" } else { "error" });
            text.extend(
                self.excerpts.iter().map(|it| format!("  at {}:{}:{}\n", it.file, it.place.0, it.place.1)),
            );
            text.extend(self.hint.map(|hint| format!("  help: {}\n", hint.replace('\n', "\n        "))));
        }
        text.extend(backtrace.iter().map(|frame| format!("  in {frame:#}\n")));
        io::stderr().write_all(text.as_bytes())
    }
}

impl Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.message)
    }
}

impl std::error::Error for Report<'_> {}

impl miette::Diagnostic for Report<'_> {
    fn severity(&self) -> Option<miette::Severity> {
        (self.severity == Severity::Warning).then_some(miette::Severity::Warning)
    }

    fn help(&self) -> Option<Box<dyn Display + '_>> {
        Some(Box::new(self.hint?))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        let label = |it: &Excerpt| LabeledSpan::new_primary_with_span(it.label.clone(), it.culprit.clone());
        Some(Box::new(self.excerpts.iter().map(label)))
    }
}

/// The answer is the whole excerpt that holds a span, with the culprit's true place in its file.
impl SourceCode for Report<'_> {
    fn read_span(
        &self,
        span: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'_> + '_>, MietteError> {
        let holds = |it: &&Excerpt| it.start <= span.offset() && span.offset() + span.len() <= it.span().end;
        let found = self.excerpts.iter().find(holds).ok_or(MietteError::OutOfBounds)?;
        let (name, bytes, (line, column)) = (found.file.clone(), found.text.as_bytes(), found.place);
        Ok(Box::new(MietteSpanContents::new_named(name, bytes, found.span().into(), line - 1, column - 1, 1)))
    }
}
