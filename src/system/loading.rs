//! The state of the files that are being loaded, which lasts while their directives run.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use foldhash::{HashMap, HashSet};

use crate::code::PredicateId;
use crate::db::{ClauseId, Reference};
use crate::error::{Diagnostic, Source, Span};
use crate::stream::{Encoded, Encoding};
use crate::syntax::{Quoting, Syntax};
use crate::term::names::atom;
use crate::term::{Atom, AtomMarks, Functor, Stored};

#[derive(Default)]
pub struct Loading {
    /// Innermost last.
    pub stack: Vec<Load>,
    /// The files that have been loaded, by name.
    pub files: Arc<HashMap<Atom, File>>,
    /// The size of their texts.
    pub text_bytes: usize,
    /// Those that came from the file system, in order.
    pub versions: Arc<Vec<FileVersion>>,
    /// The file and offset of each declaration that holds.
    pub declared: Arc<HashMap<Declared, (Atom, usize)>>,
    /// Whether any module has defined `term_expansion` or `goal_expansion`.
    pub has_hooks: bool,
    /// Whether the query has reported an error in any text.
    pub has_errors: bool,
    /// Whether files are read only to be checked or expanded, so that no hook may run.
    pub is_only_read: bool,
    pub style: Style,
    /// The rules and directives that have been read, if files are loaded only to be checked.
    pub survey: Option<Vec<(Arc<Source>, Stored)>>,
}

#[derive(Clone)]
pub struct File {
    /// Its text, which reports and `listing/1` quote. That of a file of facts is not worth its memory.
    pub source: Option<Arc<Source>>,
    /// Where it is, for a program that may know.
    pub path: Option<Arc<str>>,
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

/// What a `mode`, `table`, `det`, `type` or `const` is about: a module, and a name in it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Declared {
    Mode(Atom, Functor),
    Table(Atom, Functor),
    Det(Atom, Functor),
    Type(Atom, Atom),
    Const(Atom, Atom),
}

impl Declared {
    pub fn module(self) -> Atom {
        use Declared::*;
        let (Mode(module, _) | Table(module, _) | Det(module, _) | Type(module, _) | Const(module, _)) = self;
        module
    }
}

/// Where the clauses of a file stood before it was loaded again.
#[derive(Default)]
pub struct Places {
    /// For each clause that the file gave a predicate, the next one that came from elsewhere.
    pub followers: HashMap<PredicateId, Vec<Option<ClauseId>>>,
    /// The predicates that have clauses which are not in their places yet.
    pub disturbed: HashSet<PredicateId>,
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
    New,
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
    /// What quotes meant before the file, which may change that for itself alone.
    pub outer_quotes: Quoting,
    /// The module that gets the exports of a module file.
    pub importer: Option<Atom>,
    /// The importer, name and source of each import that may clash with another, once this module is whole.
    pub doubtful_imports: Vec<(Atom, Atom, (Atom, Functor))>,
    pub places: Places,
    /// Whether it has a rule or a named variable, which its text may be needed to show.
    pub is_quoted: bool,
    /// The reports that `message_hook/3` has yet to see, each with the term that it gets.
    pub unheard: VecDeque<(Stored, Diagnostic)>,
}

impl Load {
    pub fn new(source: Source, file: Atom, module: Atom, manner: Manner, outer_quotes: Quoting) -> Load {
        Load {
            path: source.name.as_str().into(),
            source: Arc::new(source),
            encoded: None,
            first_encoding: None,
            encoding: None,
            file,
            module,
            manner,
            stage: Stage::New,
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
            outer_quotes,
            importer: None,
            doubtful_imports: Vec::new(),
            places: Places::default(),
            is_quoted: false,
            unheard: VecDeque::new(),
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
    pub fn restore_syntax(&self, syntax: &mut Syntax) {
        if !syntax.iso {
            syntax.set_quotes(self.outer_quotes);
        }
    }

    fn mark_atoms(&self, marks: &mut AtomMarks) {
        let imports =
            self.doubtful_imports.iter().flat_map(|&(importer, name, (source, _))| [importer, name, source]);
        let modules =
            self.declarations.iter().map(|&(module, ..)| module).chain([self.module]).chain(self.importer);
        modules.chain(imports).chain(self.refused.iter().copied()).for_each(|name| marks.mark(name));
        self.unheard.iter().for_each(|(term, _)| term.mark_atoms(marks));
        let terms = self.initializations.iter().map(|(goal, _)| goal).chain(&self.expanded);
        terms.chain(self.declarations.iter().map(|(.., text)| text)).for_each(|term| term.mark_atoms(marks));
    }
}

impl Loading {
    pub fn source_of(&self, file: Atom) -> Option<Arc<Source>> {
        self.files.get(&file)?.source.clone()
    }

    /// Keeps or drops the text of a file, which from now on counts as loaded.
    pub fn keep(&mut self, file: Atom, source: Option<Arc<Source>>) -> &mut File {
        let size = |source: &Option<Arc<Source>>| source.as_ref().map_or(0, |it| it.text.len());
        let kept = Arc::make_mut(&mut self.files).entry(file).or_insert(File { source: None, path: None });
        self.text_bytes = self.text_bytes - size(&kept.source) + size(&source);
        kept.source = source;
        kept
    }

    /// The module whose text is being read, or else `user`. The initializations of a file run after its text.
    pub fn source_module(&self) -> Atom {
        self.stack
            .iter()
            .rev()
            .find(|load| load.stage != Stage::Checked)
            .map_or(atom::USER, |load| load.module)
    }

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
