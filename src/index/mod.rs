//! One side of a package → its modules: what each imports, exports and defines, where an import leads, and which
//! files can be loaded. Each answer is worked out on first demand, so a file that nobody asks about is never parsed.

mod bindings;
mod dependencies;
mod files;
mod flows;
mod hooks;
mod links;
mod loading;
mod mentions;
mod module;
pub mod namespaces;
mod project;
mod project_index;
mod resolve;
mod roles;
mod standard;

pub use bindings::Binding;
pub use dependencies::{Dependencies, DependencyRequest, OpenDependency};
pub use files::{FileId, FileText, Files, Index, IndexCache, Loading, NoText, Reach, SideFiles};
pub use flows::{CrossFileRun, FileUse, FlowSource};
pub use links::Link;
pub use module::Module;
pub use project::{Declaration, Dependency, Project, ProjectFile};
pub use project_index::ProjectIndex;
pub use resolve::{described_package, split_package};
pub use roles::Role;
pub use standard::is_standard_module;
