//! The state of the files that are being loaded, which lasts while their directives run.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use foldhash::fast::RandomState;
use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;

use crate::code::PredicateId;
use crate::db::{ClauseId, Origin, Reference};
use crate::error::{Diagnostic, Source, Span};
use crate::stream::{Encoded, Encoding};
use crate::syntax::{Quoting, ReadTerm, Reader, SpanTree, Spans, Syntax};
use crate::term::names::atom;
use crate::term::{Atom, AtomMarks, Functor, Store, Stored};

/// The most syntaxes that are kept for one file, since each may be a copy of all operators.
const MOST_SYNTAXES: usize = 256;

#[derive(Default)]
pub struct Loading {
    /// Innermost last.
    pub stack: Vec<Load>,
    /// Whether the query has reported an error in any text.
    pub has_errors: bool,
}

/// What the program keeps of the files that it has loaded, and how it loads the next.
#[derive(Clone, Default)]
pub struct Loaded {
    /// The files that have been loaded, by name.
    pub files: Arc<HashMap<Atom, File>>,
    /// The size of their texts.
    pub text_bytes: usize,
    /// The name of each that is in the file system, by its real path.
    pub names: Arc<HashMap<PathBuf, Atom>>,
    /// Those that were read from there, in order, by the real path of the file that they are a part of.
    pub versions: Arc<IndexMap<PathBuf, Vec<FileVersion>, RandomState>>,
    /// The file and offset of each declaration that holds.
    pub declared: Arc<HashMap<Declared, (Atom, usize)>>,
    /// Whether any module has defined `term_expansion` or `goal_expansion`.
    pub has_hooks: bool,
    pub purpose: Purpose,
    pub style: Style,
}

/// What files are loaded for. For any purpose but the first, no goal or hook of the program runs.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Purpose {
    #[default]
    Run,
    Check,
    Expand,
}

#[derive(Clone, Default)]
pub struct File {
    /// Its text, which reports and `listing/1` quote. That of a file of facts is not worth its memory.
    pub source: Option<Arc<Source>>,
    /// The syntax of its clauses and declarations, from each offset on.
    pub syntaxes: VecDeque<(usize, Syntax)>,
    /// Where it is, for a program that may know.
    pub path: Option<Arc<str>>,
    /// What it was last loaded for, and whether that was on its own.
    pub purpose: Purpose,
    pub is_consulted: bool,
    pub is_sealed: bool,
    /// The module that it last defined.
    pub module: Option<Atom>,
    /// The predicates that it has given clauses.
    pub predicates: Arc<HashSet<PredicateId>>,
    /// The files that it has included, each with the module that it went into.
    pub included: Vec<(Atom, Atom)>,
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
    /// How the file was loaded, or else the one that includes it.
    pub module: String,
    pub manner: Manner,
    pub encoding: Option<Encoding>,
}

/// What a declaration such as `mode`, `table` or `const` is about: a module, and a name in it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Declared {
    Mode(Atom, Functor),
    Table(Atom, Functor),
    Det(Atom, Functor),
    Transparent(Atom, Functor),
    Type(Atom, Atom),
    Const(Atom, Atom),
}

impl Declared {
    pub fn module(self) -> Atom {
        use Declared::*;
        let (Mode(module, _)
        | Table(module, _)
        | Det(module, _)
        | Transparent(module, _)
        | Type(module, _)
        | Const(module, _)) = self;
        module
    }
}

/// Where the clauses of a file stood before it was loaded again.
#[derive(Default)]
pub struct OldPlaces {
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
    Open,
    /// Its last item has been read.
    Ended,
    /// Only its initializations are left.
    Checked,
}

/// How far an `if` has come in choosing a branch.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Branch {
    Sought,
    Taken,
    /// This branch is read, and so may the next be, since only running the program could tell.
    Undecided,
    Past,
}

/// How far the loader has looked past the item in hand.
#[derive(Clone, Copy, Default)]
pub struct Ahead {
    /// From this offset on, it has to look again.
    pub until: usize,
    /// The offset after which nothing that it saw changes what a clause means.
    pub settled: usize,
    /// Whether it saw the clauses, and not only the directives.
    pub has_clauses: bool,
}

/// What a file shares with the files that it includes. The innermost of them holds it.
#[derive(Default)]
pub struct Whole {
    /// The predicates that they have given clauses, and those of them that they have given grammar rules.
    pub defined: HashSet<PredicateId>,
    pub nonterminals: HashSet<Functor>,
    /// The file and offset of each term that the hooks changed.
    pub rewritten: HashSet<(Atom, u32)>,
    /// The module, place and text of each `mode`, `type` and `const`, to be checked when all are known.
    pub declarations: Vec<(Atom, Origin, Stored)>,
    /// The goals of those that compute with constants, which may be declared further down.
    pub computed: Vec<(Atom, Origin, Stored)>,
    /// The names in the declarations that were refused.
    pub refused: Vec<Atom>,
    /// The clauses that have been read and not yet checked. A fact is left out until something bears on it.
    pub unchecked: Vec<Reference>,
    /// As [`File::included`].
    pub included: Vec<(Atom, Atom)>,
    /// Those of the files whose texts no report needs after the checks.
    pub unquoted: Vec<Atom>,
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
    /// The syntax that was last kept for the file.
    pub syntax: Option<Syntax>,
    /// The spans of the term that the hooks are being shown.
    pub offered: SpanTree,
    /// What is left of the terms that they made of it, last first, each as `Term-Names`.
    pub expanded: Vec<(Stored, SpanTree)>,
    /// Whether it is included by a file that has yet to be checked, and has [`Load::whole`] from that.
    pub is_part: bool,
    pub whole: Whole,
    /// The predicate of the latest clause, and the line where each one starts, until a warning has named it.
    pub latest: Option<PredicateId>,
    pub first_lines: HashMap<PredicateId, Option<u32>>,
    /// The style that holds again after the file.
    pub outer_style: Style,
    pub ahead: Ahead,
    /// How much of the text `--expand` has been given.
    pub outlined: usize,
    /// Goals to run after the checks, last first once the file has ended, and where each was given.
    pub initializations: Vec<(Stored, Span)>,
    /// What quotes meant before the file, which may change that for itself alone.
    pub outer_quotes: Quoting,
    /// The module that gets the exports of a module file.
    pub importer: Option<Atom>,
    /// The importer, name and source of each import that may clash with another, once this module is whole.
    pub doubtful_imports: Vec<(Atom, Atom, (Atom, Functor))>,
    pub places: OldPlaces,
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
            syntax: None,
            offered: SpanTree::default(),
            expanded: Vec::new(),
            is_part: false,
            whole: Whole::default(),
            latest: None,
            first_lines: HashMap::default(),
            outer_style: Style::default(),
            ahead: Ahead::default(),
            outlined: 0,
            initializations: Vec::new(),
            outer_quotes,
            importer: None,
            doubtful_imports: Vec::new(),
            places: OldPlaces::default(),
            is_quoted: false,
            unheard: VecDeque::new(),
        }
    }

    /// Goes on to a later clause or directive.
    pub fn move_to(&mut self, span: Span) {
        let passed = &self.source.text[self.span.start..span.start];
        let last_line = passed.rsplit_once('\n').map_or(passed, |(earlier, last)| {
            (self.line, self.column) =
                (self.line + 1 + earlier.bytes().filter(|&it| it == b'\n').count() as u32, 1);
            last
        });
        self.column += last_line.chars().count() as u32;
        self.span = span;
    }

    /// Where the item in hand stands.
    pub fn origin(&self) -> Origin {
        Origin { file: self.file, line: self.line, column: self.column, offset: self.span.start as u32 }
    }

    /// Ends the changes of syntax that hold for this file alone.
    pub fn restore_syntax(&self, syntax: &mut Syntax, is_sealed: bool) {
        if !syntax.iso || is_sealed {
            syntax.set_quotes(self.outer_quotes);
        }
    }

    fn mark_atoms(&self, marks: &mut AtomMarks) {
        let imports =
            self.doubtful_imports.iter().flat_map(|&(importer, name, (source, _))| [importer, name, source]);
        let Whole { declarations, refused, included, .. } = &self.whole;
        let modules = declarations.iter().map(|it| it.0).chain(included.iter().map(|it| it.1));
        let modules = modules.chain([self.module]).chain(self.importer);
        modules.chain(imports).chain(refused.iter().copied()).for_each(|name| marks.mark(name));
        self.unheard.iter().for_each(|(term, _)| term.mark_atoms(marks));
        let terms = self.initializations.iter().map(|it| &it.0).chain(self.expanded.iter().map(|it| &it.0));
        terms.chain(declarations.iter().map(|(.., text)| text)).for_each(|term| term.mark_atoms(marks));
    }
}

impl Loaded {
    pub fn source_of(&self, file: Atom) -> Option<Arc<Source>> {
        self.files.get(&file)?.source.clone()
    }

    /// A clause or a declaration that has been loaded, as it was read then. Keeping them all would cost as much as the
    /// program, and few are ever asked for.
    pub fn read_again(
        &self,
        store: &mut Store,
        Origin { file, offset, .. }: Origin,
    ) -> Option<(ReadTerm, Spans)> {
        let (source, offset) = (self.source_of(file)?, offset as usize);
        let mut reader = Reader::at(&source.text, offset).with_spans(Spans::default());
        Some((reader.read(store, self.syntax_at(file, offset)?).ok()??, reader.into_spans()))
    }

    /// The syntax that the clause or declaration at an offset was read with.
    pub fn syntax_at(&self, file: Atom, offset: usize) -> Option<&Syntax> {
        let all = &self.files.get(&file)?.syntaxes;
        Some(&all[all.partition_point(|&(start, _)| start <= offset).checked_sub(1)?].1)
    }

    /// From now on, the file counts as loaded.
    pub fn file_mut(&mut self, file: Atom) -> &mut File {
        Arc::make_mut(&mut self.files).entry(file).or_default()
    }

    /// Keeps or drops the text of a file.
    pub fn keep(&mut self, file: Atom, source: Option<Arc<Source>>) {
        let size = |source: &Option<Arc<Source>>| source.as_ref().map_or(0, |it| it.text.len());
        self.text_bytes += size(&source);
        self.text_bytes -= size(&std::mem::replace(&mut self.file_mut(file).source, source));
    }

    pub(super) fn mark_atoms(&self, marks: &mut AtomMarks) {
        for (&name, file) in self.files.iter() {
            file.included.iter().map(|it| it.1).chain([name]).for_each(|name| marks.mark(name));
            file.syntaxes.iter().for_each(|(_, syntax)| syntax.mark_atoms(marks));
        }
    }
}

impl Loading {
    /// Keeps the syntax that the item in hand was read with, if that is another than the last.
    pub fn keep_syntax(&mut self, loaded: &mut Loaded, syntax: Syntax) {
        let Some(load) = self.stack.last_mut() else { return };
        if !load.syntax.as_ref().is_some_and(|last| last.is_clone_of(&syntax)) {
            load.syntax = Some(syntax.clone());
            let (file, start) = (load.file, load.span.start);
            let all = &mut loaded.file_mut(file).syntaxes;
            all.push_back((start, syntax));
            all.drain(..all.len().saturating_sub(MOST_SYNTAXES));
        }
    }

    /// The module that clauses go into.
    pub fn module(&self) -> Atom {
        self.stack.last().map_or(atom::USER, |load| load.module)
    }

    /// What the innermost file shares with those that it is a part of.
    pub fn whole(&mut self) -> Option<&mut Whole> {
        self.stack.last_mut().map(|load| &mut load.whole)
    }

    /// The module whose text is being read, or else `user`. The initializations of a file run after its text.
    pub fn source_module(&self) -> Atom {
        self.stack
            .iter()
            .rev()
            .find(|load| load.stage != Stage::Checked)
            .map_or(atom::USER, |load| load.module)
    }

    pub(super) fn mark_atoms(&self, marks: &mut AtomMarks) {
        self.stack.iter().for_each(|load| load.mark_atoms(marks));
    }
}
