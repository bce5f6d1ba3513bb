//! The directive `encoding/1`.

use std::sync::Arc;

use crate::error::{Exception, Result};
use crate::stream::Encoding;
use crate::system::{Ahead, Prolog, Stage};
use crate::term::Cell;

/// The encoding that has been named for the innermost file, which holds for what that includes too.
pub fn named_encoding(m: &Prolog) -> Option<Encoding> {
    m.system.loading.stack.last()?.encoding
}

/// Reads the rest of the innermost file in an encoding, which the program calls `name`.
pub fn set_encoding(m: &mut Prolog, encoding: Encoding, name: Cell) -> Result<()> {
    let refusal = |why: &str| Exception::permission("set", "encoding", name).because(why);
    let (loading, loaded) = (&mut m.system.loading, &mut m.program.loaded);
    let Some(load) = loading.stack.last_mut().filter(|load| load.stage == Stage::Open) else {
        return Err(refusal("no file is being read; for a stream, use set_stream/2"));
    };
    load.ahead = Ahead::default();
    if encoding.is_utf16() {
        let is_right = load.encoded.as_ref().is_some_and(|encoded| encoded.encoding() == encoding);
        return if is_right { Ok(()) } else { Err(refusal("this directive is not written in it")) };
    }
    load.encoding = Some(encoding);
    if let Some(encoded) = &mut load.encoded
        && !encoded.is_settled()
        && encoded.encoding() != encoding
        && load.offset < load.source.text.len()
    {
        m.store.budget.spend(load.source.text.len())?;
        let source = encoded.switch(encoding, &load.source, load.offset);
        load.source = Arc::new(source.map_err(|binary| refusal(&binary.to_string()))?);
        let (file, source) = (load.file, load.source.clone());
        loaded.keep(file, Some(source));
    }
    Ok(())
}
