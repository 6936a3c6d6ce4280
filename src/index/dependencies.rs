//! The other packages that are installed with one, for when it hands on their names as its own.

use super::files::Index;
use crate::base::error::Result;
use crate::base::side::Side;
use crate::ecosystem::registry::Release;

/// Whoever can fetch them supplies them.
pub trait Dependencies: Sync {
    /// One answer for each request. `None` if it is no dependency, as a built-in module is not.
    fn open<'a>(
        &'a self,
        side: Side,
        requests: &[DependencyRequest<'a>],
    ) -> Vec<Option<Result<OpenDependency<'a>>>>;
}

pub struct DependencyRequest<'a> {
    /// `None` for the package under review.
    pub dependent: Option<OpenDependency<'a>>,
    /// As the dependent imports it.
    pub name: String,
}

#[derive(Clone, Copy)]
pub struct OpenDependency<'a> {
    pub release: &'a Release,
    pub index: Index<'a>,
}
