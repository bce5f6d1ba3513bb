//! Terms kept off the heap, and copying.
//!
//! A stored term is an image of a piece of heap, with indices that start at zero. Loading one is a copy
//! that shifts its pointers. Arrays lose their owner. Variables keep their attributes only where that is asked for.

use std::sync::Arc;

use foldhash::HashMap;

use super::{Atom, AtomMarks, Cell, Exhausted, Functor, Image, OwnedImage, Store, Tag, Visits};

/// One term, in its first cell. It is valid in any store that has the same atoms, and its clones share it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Stored(Arc<[Cell]>);

/// A list that grows at its end, for `findall/3`.
#[derive(Default)]
pub struct Bag {
    cells: Vec<Cell>,
    last_tail: usize,
}

/// What a copy does with the attributes of variables.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Attributes {
    Kept,
    Dropped,
}

/// The scratch image keeps at most this many cells of capacity between copies.
const KEPT_SCRATCH: usize = 1 << 12;

/// The longest image that is made without the scratch image.
const MOST_FLAT_CELLS: usize = 8;

/// The most compound parts in a variant that is saved as a tree.
const MOST_UNSHARED_PARTS: usize = 1 << 13;

impl From<&Image> for Stored {
    fn from(image: &Image) -> Stored {
        Stored(image.0.into())
    }
}

impl Stored {
    /// How many heap cells the parts of a loaded copy take.
    pub fn cells(&self) -> usize {
        self.0.len() - 1
    }

    /// The same term, with `[]` in place of an atom.
    pub fn without(&self, atom: Atom) -> Stored {
        self.renamed(|own| if own == atom { super::names::atom::NIL } else { own })
    }

    /// The same term, with other atoms and other names of structures.
    pub(super) fn renamed(&self, rename: impl Fn(Atom) -> Atom) -> Stored {
        let mut raw_words = 0;
        let replaced = |&cell: &Cell| {
            let is_raw = raw_words > 0;
            raw_words = if is_raw {
                raw_words - 1
            } else if cell.is_raw_header() {
                cell.raw_words()
            } else {
                0
            };
            match cell.named_atom().filter(|_| !is_raw).map(&rename) {
                Some(name) if cell.tag() == Tag::Atom => name.cell(),
                Some(name) => Functor::new(name, Functor::from_header(cell).arity()).header(),
                None => cell,
            }
        };
        Stored(self.0.iter().map(replaced).collect())
    }

    /// The term, and then its parts.
    pub(in crate::trusted) fn raw_cells(&self) -> &[Cell] {
        &self.0
    }
}

impl std::ops::Deref for Stored {
    type Target = Image;

    #[inline(always)]
    fn deref(&self) -> &Image {
        Image::of(&self.0)
    }
}

impl Bag {
    pub fn bytes(&self) -> usize {
        size_of_val(self.cells.as_slice())
    }

    pub fn mark_atoms(&self, marks: &mut AtomMarks) {
        marks.mark_cells(&self.cells);
    }
}

impl Store {
    pub fn save(&mut self, term: Cell) -> Result<Stored, Exhausted> {
        self.with_image(term, Attributes::Dropped, |_, image| Ok(Stored(image.into())))
    }

    /// The same, as an image.
    #[inline]
    pub fn save_image(&mut self, term: Cell) -> Result<OwnedImage, Exhausted> {
        if let constant = self.deref(term)
            && constant.is_immediate()
        {
            return Ok(Image::of(&[constant]).into());
        }
        self.with_image(term, Attributes::Dropped, |_, image| Ok(Image::of(image).into()))
    }

    /// As [`Store::save`], but the variables keep their attributes.
    pub fn save_constrained(&mut self, term: Cell) -> Result<Stored, Exhausted> {
        self.with_image(term, Attributes::Kept, |_, image| Ok(Stored(image.into())))
    }

    /// Lends an image of a term that equals that of each of its variants, however their parts are shared: a
    /// small one shares nothing, and a large one all that it can. A cyclic term has no such image.
    #[inline]
    pub fn with_variant<T>(
        &mut self,
        term: Cell,
        consume: impl FnOnce(&mut Store, &Image) -> T,
    ) -> Result<Option<T>, Exhausted> {
        let mut flat = [Cell::NIL; MOST_FLAT_CELLS];
        if let Some(len) = self.copy_flat(&mut flat, term) {
            return Ok(Some(consume(self, Image::of(&flat[..len]))));
        }
        let mut image = std::mem::take(&mut self.image);
        let result = self.copy_variant(&mut image, term)?.then(|| consume(self, Image::of(&image)));
        image.clear();
        image.shrink_to(KEPT_SCRATCH);
        self.image = image;
        Ok(result)
    }

    /// The short way for an atom, a small integer, or a structure of a few of those. Gives the image's length.
    #[inline(always)]
    fn copy_flat(&self, image: &mut [Cell; MOST_FLAT_CELLS], term: Cell) -> Option<usize> {
        let term = self.deref(term);
        if term.tag() != Tag::Struct {
            image[0] = term;
            return term.is_immediate().then_some(1);
        }
        let (functor, first) = self.open_unchecked(term);
        [image[0], image[1]] = [Cell::pointer(Tag::Struct, 1), functor.header()];
        for (arg, at) in image[2..].get_mut(..functor.arity())?.iter_mut().zip(first..) {
            *arg = Some(self.deref(self.heap.get(at))).filter(|arg| arg.is_immediate())?;
        }
        Some(2 + functor.arity())
    }

    fn copy_variant(&mut self, image: &mut Vec<Cell>, term: Cell) -> Result<bool, Exhausted> {
        let mut parts = 0..MOST_UNSHARED_PARTS;
        image.push(term);
        if !self.copy_breadth_first(image, 0, Attributes::Dropped, |_, copy| parts.next().map(|_| copy))? {
            if !self.cycles(term).is_empty() {
                return Ok(false);
            }
            let (equals, mut copies) = (self.first_equals(term), HashMap::default());
            *image = vec![term];
            self.copy_breadth_first(image, 0, Attributes::Dropped, |part, copy| {
                Some(*copies.entry(*equals.get(&part).unwrap_or(&part)).or_insert(copy))
            })?;
        }
        Ok(true)
    }

    #[inline(always)]
    pub fn unify_constant(&mut self, term: Cell, constant: Cell) -> bool {
        self.unify_quickly(term, constant).unwrap_or_else(|| self.unify(term, constant))
    }

    /// Unifies a term with a copy of the one in an image. A flat one is never built.
    #[inline]
    pub fn unify_image(&mut self, term: Cell, Image(image): &Image) -> Result<bool, Exhausted> {
        let term = self.deref(term);
        Ok(match *image {
            [] => false,
            [only] if only.is_immediate() => self.unify_constant(term, only),
            [root, header, ref args @ ..]
                if root.tag() == Tag::Struct
                    && self.is_struct(term, Functor::from_header(header))
                    && args.iter().all(|arg| arg.is_immediate()) =>
            {
                args.iter()
                    .zip(term.index() + 1..)
                    .all(|(&arg, at)| self.unify_constant(self.heap.get(at), arg))
            }
            _ => {
                let at = self.load_image(image)?;
                self.unify(term, self.heap.get(at))
            }
        })
    }

    /// For each part of an acyclic term that takes heap cells, the first part that is identical to it.
    fn first_equals(&self, term: Cell) -> HashMap<Cell, Cell> {
        let (mut equals, mut by_contents) = (HashMap::<Cell, Cell>::default(), HashMap::default());
        let mut work = vec![(self.deref(term), false)];
        while let Some((part, has_args_done)) = work.pop() {
            let contents: Vec<Cell> = match part.tag() {
                _ if equals.contains_key(&part) => continue,
                Tag::Boxed => self.boxed(part).to_vec(),
                Tag::Struct | Tag::List => {
                    let (functor, first) = self.open_unchecked(part);
                    let args = (first..first + functor.arity()).map(|at| self.deref(self.heap.get(at)));
                    if !has_args_done {
                        work.push((part, true));
                        work.extend(args.map(|arg| (arg, false)));
                        continue;
                    }
                    let args = args.map(|arg| *equals.get(&arg).unwrap_or(&arg));
                    std::iter::once(functor.header()).chain(args).collect()
                }
                _ => continue,
            };
            equals.insert(part, *by_contents.entry(contents).or_insert(part));
        }
        equals
    }

    pub fn load(&mut self, stored: &Stored) -> Result<Cell, Exhausted> {
        self.load_whole(stored)
    }

    #[inline]
    pub fn load_whole(&mut self, Image(image): &Image) -> Result<Cell, Exhausted> {
        assert!(!image.is_empty());
        self.load_image(image).map(|at| self.heap.get(at))
    }

    /// Loads a term without asking the memory account: one that must arrive, as an error must.
    #[inline(never)]
    pub fn load_regardless(&mut self, stored: &Stored) -> Cell {
        let at = self.heap.append_image(&stored.0);
        self.heap.get(at)
    }

    /// A copy of a term with new variables.
    pub fn copy(&mut self, term: Cell, attributes: Attributes) -> Result<Cell, Exhausted> {
        self.with_image(term, attributes, |store, image| store.load_image(image).map(|at| store.heap.get(at)))
    }

    pub fn add_to_bag(&mut self, bag: &mut Bag, term: Cell) -> Result<(), Exhausted> {
        let at = bag.cells.len();
        bag.cells.extend([term, Cell::NIL]);
        let added = self
            .detach(&mut bag.cells, at, Attributes::Kept)
            .and_then(|()| self.charge(size_of_val(&bag.cells[at..])));
        if added.is_err() {
            bag.cells.truncate(at);
        } else if let tail @ 1.. = std::mem::replace(&mut bag.last_tail, at + 1) {
            bag.cells[tail] = Cell::pointer(Tag::List, at);
        }
        added
    }

    /// The items of a bag as a list that ends in `tail`.
    pub fn load_bag(&mut self, bag: Bag, tail: Cell) -> Result<Cell, Exhausted> {
        if bag.cells.is_empty() {
            return Ok(tail);
        }
        self.budget.outside = self.budget.outside.saturating_sub(bag.bytes());
        let at = self.load_image(&bag.cells)?;
        self.heap.set(at + bag.last_tail, tail);
        Ok(Cell::pointer(Tag::List, at))
    }

    fn with_image<T>(
        &mut self,
        term: Cell,
        attributes: Attributes,
        consume: impl FnOnce(&mut Store, &[Cell]) -> Result<T, Exhausted>,
    ) -> Result<T, Exhausted> {
        let mut image = std::mem::take(&mut self.image);
        image.push(term);
        let result = self.detach(&mut image, 0, attributes).and_then(|()| consume(self, &image));
        image.clear();
        image.shrink_to(KEPT_SCRATCH);
        self.image = image;
        result
    }

    fn load_image(&mut self, image: &[Cell]) -> Result<usize, Exhausted> {
        if image.len() > KEPT_SCRATCH {
            self.reserve(image.len())?;
        }
        Ok(self.heap.append_image(image))
    }

    /// Turns the heap term in `image[root]` into a term of the image, appending its parts.
    fn detach(
        &mut self,
        image: &mut Vec<Cell>,
        root: usize,
        attributes: Attributes,
    ) -> Result<(), Exhausted> {
        let (term, len) = (image[root], image.len());
        let mut visits = Visits::default();
        // An image that outgrows the heap repeats something, even if no sample has shown that yet.
        let longest = len + KEPT_SCRATCH + self.heap_top();
        let as_tree = |term, copy: Cell| (!visits.seen(term) && copy.index() < longest).then_some(copy);
        if !self.copy_breadth_first(image, root, attributes, as_tree)? {
            // The term has shared parts or cycles. Start again, and keep them as they are.
            image.truncate(len);
            image[root] = term;
            let mut copies = HashMap::default();
            self.copy_breadth_first(image, root, attributes, |term, copy| {
                Some(*copies.entry(term).or_insert(copy))
            })?;
        }
        Ok(())
    }

    /// `place` is told where a subterm would be copied. It may name an earlier copy instead, or give up.
    fn copy_breadth_first(
        &mut self,
        image: &mut Vec<Cell>,
        root: usize,
        attributes: Attributes,
        mut place: impl FnMut(Cell, Cell) -> Option<Cell>,
    ) -> Result<bool, Exhausted> {
        let mut most_cells = root + KEPT_SCRATCH;
        let mut at = root;
        let outcome = loop {
            let Some(&cell) = image.get(at) else { break Ok(true) };
            if cell.tag() == Tag::Header {
                at += 1 + if cell.is_raw_header() { cell.raw_words() } else { 0 };
                continue;
            } else if cell.tag() == Tag::Attributed && at != root {
                // The copy of an attributed variable. Its attributes come next.
                at += 1;
                continue;
            }
            let term = self.deref(cell);
            image[at] = match term.tag() {
                Tag::Int | Tag::Atom => term,
                // While the copy lasts, a variable holds a header that says where its copy is.
                Tag::Header => image[term.index()],
                Tag::Attributed if attributes == Attributes::Kept => {
                    let copy = Cell::pointer(Tag::Attributed, image.len());
                    self.copied_vars.push(term);
                    self.heap.set(term.index(), Cell::pointer(Tag::Header, copy.index()));
                    image.extend([copy, Cell::pointer(Tag::Var, term.index() + 1)]);
                    copy
                }
                Tag::Var | Tag::Attributed => {
                    self.copied_vars.push(term);
                    self.heap.set(term.index(), Cell::pointer(Tag::Header, at));
                    Cell::pointer(Tag::Var, at)
                }
                Tag::Struct | Tag::List | Tag::Boxed => {
                    let next = Cell::pointer(term.tag(), image.len());
                    let Some(copy) = place(term, next) else { break Ok(false) };
                    if copy == next {
                        self.append_parts(image, term);
                    }
                    if image.len() > most_cells {
                        let cells = image.len() - root;
                        if let Err(exhausted) = self.afford((cells - KEPT_SCRATCH) * size_of::<Cell>()) {
                            break Err(exhausted);
                        }
                        most_cells = image.len() + cells / 8;
                    }
                    copy
                }
            };
            at += 1;
        };
        self.budget.count(image.len() - root);
        while let Some(var) = self.copied_vars.pop() {
            self.heap.set(var.index(), var);
        }
        outcome
    }

    /// Appends the top of a term. Its arguments stay on the heap, as references to their cells.
    #[inline(always)]
    fn append_parts(&self, image: &mut Vec<Cell>, term: Cell) {
        if term.tag() == Tag::Boxed {
            return image.extend_from_slice(self.boxed(term));
        }
        let (functor, first) = self.open_unchecked(term);
        if term.tag() == Tag::Struct {
            image.push(functor.header());
        }
        image.extend((first..first + functor.arity()).map(|at| Cell::pointer(Tag::Var, at)));
    }
}
