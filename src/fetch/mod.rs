//! HTTP, the cache and child processes. It knows no ecosystem, and holds no registry's address.

mod address;
mod cache;
mod children;
mod failure;
mod http;
mod login;
mod process;

pub use address::{file_name, without_login, without_secrets};
pub use cache::{Cache, CacheItem, CacheKey, CacheKind, Cached, Download, bytes_in};
pub use children::{end_children, end_children_on_signal};
pub use failure::Failure;
pub use http::{Client, WebPage};
pub use process::{Finished, Scratch, run_to_end, run_while};
