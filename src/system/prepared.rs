//! What built-ins have prepared from a text, such as a pattern, and would rather not prepare at each call.

use std::any::Any;

use foldhash::HashMap;

/// All is dropped when it would take more than this.
const MOST_BYTES: usize = 4 << 20;

#[derive(Default)]
pub struct Prepared {
    by_text: HashMap<String, (Box<dyn Any + Send + Sync>, usize)>,
    bytes: usize,
}

impl Prepared {
    pub fn take<T: Any>(&mut self, text: &str) -> Option<Box<T>> {
        let (found, bytes) = self.by_text.remove(text)?;
        self.bytes -= bytes;
        found.downcast().ok()
    }

    /// Keeps what has been taken or is new, and holds about so many bytes.
    pub fn keep<T: Any + Send + Sync>(&mut self, text: String, value: Box<T>, bytes: usize) {
        let bytes = bytes + size_of::<T>() + text.len();
        if self.bytes + bytes > MOST_BYTES {
            *self = Prepared::default();
        }
        self.bytes += bytes;
        self.by_text.insert(text, (value, bytes));
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }
}
