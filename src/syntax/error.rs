//! Syntax errors, and the words for each.

use crate::error::{Exception, Formal, Span};
use crate::stream::Encoding;
use crate::term::Exhausted;

/// Why a text could not be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    /// Where the cause starts.
    pub span: Span,
    /// The argument of `syntax_error/1`.
    pub code: &'static str,
    pub message: String,
    pub hint: Option<String>,
    /// What ran out, if that stopped the reader and the text may be sound.
    pub exhausted: Option<Exhausted>,
}

impl From<SyntaxError> for Exception {
    fn from(error: SyntaxError) -> Exception {
        match error.exhausted {
            Some(exhausted) => exhausted.into(),
            None => Exception::from(Formal::Syntax(error.code)).because(error.message),
        }
    }
}

/// What can be wrong with a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Problem {
    IllegalCharacter(char),
    BadBytes(Encoding),
    CurlyQuote,
    UnclosedComment,
    UnclosedQuote(char),
    ControlInQuotes,
    UnknownEscape,
    NoSuchCharacter,
    BackQuotes,
    NotANumber,
    FloatOverflow,
    TermExpected,
    UnfinishedClause,
    OperatorExpected,
    ConstraintOperator,
    UpdateOperator,
    InInLoop,
    SpaceBeforeArguments,
    VariableAsFunctor,
    StopWithoutSpace,
    MissingStop,
    MissingCommaOrStop,
    MissingLastStop,
    CommaForStop,
    StopForComma,
    CommentRunsOn,
    TextAfterStop,
    UnclosedBracket(char),
    UnopenedBracket(char),
    AfterListTail,
    SecondIndex,
    KeyExpected,
    ColonExpected,
    RepeatedKey,
    PriorityClash,
    OperatorAsOperand,
    Exhausted(Exhausted),
}

pub const LOOP_FORMS: &str =
    "write `for(I, 0, 2, Goal)` to count, or `for(X, Items, Goal)` for a list or an array";

/// A problem and its place, not yet put into words.
#[derive(Clone, Debug)]
pub(super) struct Fault {
    pub problem: Problem,
    pub span: Span,
}

impl Problem {
    #[cold]
    pub fn at(self, span: Span) -> Fault {
        Fault { problem: self, span }
    }

    fn code(self) -> &'static str {
        match self {
            Problem::IllegalCharacter(_) | Problem::CurlyQuote | Problem::ControlInQuotes => {
                "illegal_character"
            }
            Problem::BadBytes(_) => "illegal_multibyte_sequence",
            Problem::UnclosedComment | Problem::CommentRunsOn => "end_of_file_in_block_comment",
            Problem::UnclosedQuote(_) => "unclosed_quote",
            Problem::UnknownEscape => "undefined_char_escape",
            Problem::NoSuchCharacter => "illegal_character_code",
            Problem::BackQuotes => "back_quoted_string",
            Problem::NotANumber => "illegal_number",
            Problem::FloatOverflow => "float_overflow",
            Problem::TermExpected => "cannot_start_term",
            Problem::UnfinishedClause | Problem::StopForComma => "end_of_clause",
            Problem::OperatorExpected
            | Problem::ConstraintOperator
            | Problem::UpdateOperator
            | Problem::InInLoop
            | Problem::SpaceBeforeArguments
            | Problem::VariableAsFunctor
            | Problem::StopWithoutSpace
            | Problem::MissingStop
            | Problem::MissingCommaOrStop
            | Problem::SecondIndex => "operator_expected",
            Problem::MissingLastStop => "end_of_file",
            Problem::TextAfterStop | Problem::CommaForStop => "end_of_clause_expected",
            Problem::UnclosedBracket(_) | Problem::UnopenedBracket(_) => "unbalanced_brackets",
            Problem::KeyExpected => "key_expected",
            Problem::ColonExpected => "colon_expected",
            Problem::RepeatedKey => "duplicate_key",
            Problem::AfterListTail => "list_rest",
            Problem::PriorityClash | Problem::OperatorAsOperand => "operator_clash",
            Problem::Exhausted(_) => "resources",
        }
    }

    fn message(self) -> String {
        match self {
            Problem::IllegalCharacter(c) => {
                return format!("the character U+{:04X} cannot stand outside quotes", u32::from(c));
            }
            Problem::UnclosedQuote(quote) => return format!("this quote ({quote}) is never closed"),
            Problem::UnclosedBracket(open) => return format!("this bracket `{open}` is never closed"),
            Problem::UnopenedBracket(close) => return format!("this bracket `{close}` was never opened"),
            Problem::BadBytes(encoding) => return format!("this file is not {}", encoding.title()),
            Problem::CurlyQuote => "this is a curly quote, and Prolog knows only straight quotes",
            Problem::UnclosedComment => "this comment is never closed",
            Problem::ControlInQuotes => "a tab or another control character cannot stand in quotes",
            Problem::UnknownEscape => "this is not an escape sequence",
            Problem::NoSuchCharacter => "no character has this code",
            Problem::BackQuotes => "text in back quotes has no meaning in standard Prolog",
            Problem::NotANumber => "this is not a number",
            Problem::FloatOverflow => "this number is too large for a float",
            Problem::TermExpected => "a term is missing here",
            Problem::UnfinishedClause => "the clause ends where a term should follow",
            Problem::OperatorExpected => "an operator or a comma is expected before this",
            Problem::ConstraintOperator => "this is not an operator yet",
            Problem::UpdateOperator => "there is no such operator",
            Problem::InInLoop => "a loop has commas between its parts, and no `in`",
            Problem::SpaceBeforeArguments => "a space separates these arguments from their name",
            Problem::VariableAsFunctor => "a variable cannot take arguments",
            Problem::StopWithoutSpace => "this full stop has no space after it",
            Problem::MissingStop | Problem::MissingLastStop => "a full stop is missing after this",
            Problem::MissingCommaOrStop => "a comma or a full stop is missing after this",
            Problem::CommaForStop => "this comma joins what look like two clauses",
            Problem::StopForComma => "this full stop ends the clause before the indented line that follows",
            Problem::CommentRunsOn => "this comment is not closed before the next one starts",
            Problem::TextAfterStop => "there is more text after the full stop",
            Problem::AfterListTail => "only one term can follow the `|` of a list",
            Problem::SecondIndex => "a subscript takes one index",
            Problem::KeyExpected => "the key of a dict is an atom or a small integer",
            Problem::ColonExpected => "a colon on its own is expected after this key",
            Problem::RepeatedKey => "the dict has this key already",
            Problem::PriorityClash => "the priority of this operator clashes with what is around it",
            Problem::OperatorAsOperand => "this operator stands where an operand should",
            Problem::Exhausted(Exhausted::Memory) => "there is not enough memory to read this",
            Problem::Exhausted(_) => "reading was stopped here",
        }
        .into()
    }

    fn hint(self) -> Option<&'static str> {
        Some(match self {
            Problem::BadBytes(encoding) if encoding.is_utf16() => "save it again, as UTF-8",
            Problem::BadBytes(_) => {
                "save it as UTF-8, or name its encoding at the top, as in `:- encoding(windows_1252).`"
            }
            Problem::CurlyQuote => "word processors put these in: type ' or \" instead",
            Problem::UnclosedComment | Problem::CommentRunsOn => "end it with */",
            Problem::UnclosedQuote(_) => "close it; a quote inside quoted text is written twice",
            Problem::ControlInQuotes => "write an escape sequence, such as \\t",
            Problem::UnknownEscape => "a backslash itself is written \\\\",
            Problem::TermExpected | Problem::UnfinishedClause => "look for a spare comma or operator",
            Problem::ConstraintOperator => "for constraints, add `:- use_module(library(clpfd)).`",
            Problem::UpdateOperator => "write the assignment in full, as in `X := X + 1`",
            Problem::InInLoop => LOOP_FORMS,
            Problem::SpaceBeforeArguments => "write name(...), with nothing before the bracket",
            Problem::VariableAsFunctor => "start the name with a small letter, or use call/N",
            Problem::StopWithoutSpace => "a clause ends with a full stop and then a space or a new line",
            Problem::MissingStop
            | Problem::MissingCommaOrStop
            | Problem::MissingLastStop
            | Problem::CommaForStop
            | Problem::StopForComma => "end each clause with a full stop, and put commas between its goals",
            Problem::SecondIndex => "write A[I][J] for an array of arrays",
            Problem::ColonExpected => "write key: Value, with a space before a value such as -1",
            Problem::PriorityClash => "add parentheses to show what belongs together",
            Problem::OperatorAsOperand => "put it in parentheses",
            _ => return None,
        })
    }
}

impl From<Fault> for SyntaxError {
    fn from(Fault { problem, span }: Fault) -> SyntaxError {
        let exhausted = if let Problem::Exhausted(exhausted) = problem { Some(exhausted) } else { None };
        let hint = problem.hint().map(String::from);
        SyntaxError { span, code: problem.code(), message: problem.message(), hint, exhausted }
    }
}
