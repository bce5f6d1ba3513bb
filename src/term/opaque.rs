//! Values of the host's.

use std::any::Any;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// A value of the host's, which an atom of its own stands for. It is known by its address.
#[derive(Clone)]
pub struct Opaque(pub Arc<dyn Any + Send + Sync>);

impl Opaque {
    pub fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }
}

impl PartialEq for Opaque {
    fn eq(&self, other: &Opaque) -> bool {
        self.address() == other.address()
    }
}

impl Hash for Opaque {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.address().hash(state);
    }
}
