//! The state of the files that are being loaded, which lasts while their directives run.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use foldhash::{HashMap, HashSet};

use crate::code::PredicateId;
use crate::db::Reference;
use crate::error::{Source, Span};
use crate::stream::{Encoded, Encoding};
use crate::syntax::{Operators, Quotes, Syntax};
use crate::term::{Atom, AtomMarks, Functor, Stored};

#[derive(Default)]
pub struct Loading {
    /// Innermost last.
    pub stack: Vec<Load>,
    /// The files that have been loaded, by name. Reports quote their text.
    pub files: Arc<HashMap<Atom, Arc<Source>>>,
    /// Those that came from the file system, in order.
    pub versions: Arc<Vec<FileVersion>>,
    /// The file and offset of each declaration that holds.
    pub declared: Arc<HashMap<Declared, (Atom, usize)>>,
    /// Whether any module has defined `term_expansion` or `goal_expansion`.
    pub has_hooks: bool,
    pub style: Style,
    /// The rules and directives that have been read, if files are loaded only to be checked.
    pub survey: Option<Vec<(Arc<Source>, Stored)>>,
}

/// The warnings that `style_check/1` has turned off.
#[derive(Clone, Copy, Default)]
pub struct Style {
    pub allows_singletons: bool,
    pub allows_scattering: bool,
}

/// A file as it was when it was read.
#[derive(Clone)]
pub struct FileVersion {
    pub path: PathBuf,
    /// When it had last changed, and its size.
    pub stamp: Option<(SystemTime, u64)>,
    /// The file itself or the one that includes it, and how that was loaded.
    pub whole: PathBuf,
    pub module: String,
    pub manner: Manner,
    pub encoding: Option<Encoding>,
}

/// What a `mode`, `table`, `type` or `const` is about.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Declared {
    Mode(Atom, Functor),
    Table(Atom, Functor),
    Type(Atom),
    Const(Atom),
}

/// What a file is to the one that loads it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Manner {
    /// If it is a module, all its exports are imported.
    Consulted,
    WithoutImports,
    /// It is a part of that file.
    Included,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Stage {
    #[default]
    Reading,
    Read,
    /// Only its initializations are left.
    Checked,
}

/// How far an `if` has come in choosing a branch.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Branch {
    Sought,
    Taken,
    Past,
}

pub struct Load {
    pub source: Arc<Source>,
    /// Where the text came from, which its name cannot tell if that is not UTF-8.
    pub path: PathBuf,
    /// The bytes, unless the text came as characters.
    pub encoded: Option<Encoded>,
    /// The encoding that the file was loaded with, and the one that has been named for it since.
    pub first_encoding: Option<Encoding>,
    pub encoding: Option<Encoding>,
    pub file: Atom,
    pub module: Atom,
    pub manner: Manner,
    pub stage: Stage,
    /// The clause or directive in hand, and the line and column where it starts.
    pub span: Span,
    pub line: u32,
    pub column: u32,
    /// Where the next clause starts.
    pub offset: usize,
    /// One for each open `if`, innermost last.
    pub branches: Vec<Branch>,
    /// What is left of the expansion of the term in hand, last first.
    pub expanded: Vec<Stored>,
    /// The offsets of the terms that expansion changed.
    pub rewritten: HashSet<usize>,
    /// The predicates that this file has given clauses, and those of them that it has given grammar rules.
    pub defined: HashSet<PredicateId>,
    pub nonterminals: HashSet<Functor>,
    /// The predicate of the latest clause, and the line where each one starts, until a warning has named it.
    pub latest: Option<PredicateId>,
    pub first_lines: HashMap<PredicateId, Option<u32>>,
    /// The style that holds again after the file.
    pub outer_style: Style,
    /// The module, offset and text of each `mode`, `type` and `const`, to be checked when all are known.
    pub declarations: Vec<(Atom, usize, Stored)>,
    /// The names in the declarations that were refused.
    pub refused: Vec<Atom>,
    /// The offset after which nothing changes what a clause means, once the rest has been looked at.
    pub settled: Option<usize>,
    /// The clauses that have been read and not yet checked.
    pub unchecked: Vec<Reference>,
    /// Goals to run after the checks, last first once the file has ended, and where each was given.
    pub initializations: Vec<(Stored, Span)>,
    /// What the flag was before the file, which may change it for itself alone.
    pub double_quotes: Quotes,
    /// The module that gets the exports of a module file.
    pub importer: Option<Atom>,
    /// The operators that hold again after a module file.
    pub outer_operators: Option<Operators>,
}

impl Load {
    pub fn new(source: Source, file: Atom, module: Atom, manner: Manner, double_quotes: Quotes) -> Load {
        Load {
            path: source.name.as_str().into(),
            source: Arc::new(source),
            encoded: None,
            first_encoding: None,
            encoding: None,
            file,
            module,
            manner,
            stage: Stage::Reading,
            span: 0..0,
            line: 1,
            column: 1,
            offset: 0,
            branches: Vec::new(),
            expanded: Vec::new(),
            rewritten: HashSet::default(),
            defined: HashSet::default(),
            nonterminals: HashSet::default(),
            latest: None,
            first_lines: HashMap::default(),
            outer_style: Style::default(),
            declarations: Vec::new(),
            refused: Vec::new(),
            settled: None,
            unchecked: Vec::new(),
            initializations: Vec::new(),
            double_quotes,
            importer: None,
            outer_operators: None,
        }
    }

    /// Goes on to a later clause or directive.
    pub fn move_to(&mut self, span: Span) {
        for passed in self.source.text[self.span.start..span.start].chars() {
            (self.line, self.column) =
                if passed == '\n' { (self.line + 1, 1) } else { (self.line, self.column + 1) };
        }
        self.span = span;
    }

    /// Ends the changes of syntax that hold for this file alone.
    pub fn restore_syntax(&mut self, syntax: &mut Syntax) {
        if let Some(operators) = self.outer_operators.take() {
            syntax.ops = operators;
        }
        if !syntax.iso {
            syntax.double_quotes = self.double_quotes;
        }
    }

    fn mark_atoms(&self, marks: &mut AtomMarks) {
        let operators = self.outer_operators.iter().flat_map(Operators::iter).map(|(name, _)| name);
        let modules =
            self.declarations.iter().map(|&(module, ..)| module).chain([self.module]).chain(self.importer);
        modules.chain(operators).chain(self.refused.iter().copied()).for_each(|name| marks.mark(name));
        let terms = self.initializations.iter().map(|(goal, _)| goal).chain(&self.expanded);
        terms.chain(self.declarations.iter().map(|(.., text)| text)).for_each(|term| term.mark_atoms(marks));
    }
}

impl Loading {
    pub(super) fn fork(&self) -> Loading {
        Loading {
            stack: Vec::new(),
            files: self.files.clone(),
            versions: self.versions.clone(),
            survey: None,
            declared: self.declared.clone(),
            ..*self
        }
    }

    pub(super) fn mark_atoms(&self, marks: &mut AtomMarks) {
        self.files.keys().for_each(|&file| marks.mark(file));
        self.stack.iter().for_each(|load| load.mark_atoms(marks));
        self.survey.iter().flatten().for_each(|(_, term)| term.mark_atoms(marks));
    }
}
