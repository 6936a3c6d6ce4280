//! Both versions of a text file.

use std::ops::Deref;
use std::sync::Arc;

use crate::base::side::Pair;
use crate::base::text::Text;
use crate::code::SourceText;

/// Cheap to clone. An absent side is an empty text.
#[derive(Clone)]
pub struct Texts(Arc<Pair<SourceText>>);

impl Texts {
    pub fn new(texts: Pair<SourceText>) -> Self {
        Texts(Arc::new(texts))
    }

    pub fn plain(&self) -> Pair<&Text> {
        Pair::new(&self.old, &self.new)
    }
}

impl Deref for Texts {
    type Target = Pair<SourceText>;

    fn deref(&self) -> &Pair<SourceText> {
        &self.0
    }
}
