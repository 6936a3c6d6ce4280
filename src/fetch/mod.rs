//! HTTP, the cache and child processes. It knows no ecosystem, and holds no registry's address.

mod address;
mod cache;
mod failure;
mod http;
mod login;
mod process;

pub use address::{file_name, without_secrets};
pub use cache::{Cache, CacheKey, Cached, Download};
pub use failure::Failure;
pub use http::{Client, WebPage};
pub use process::{Finished, Scratch, run_to_end};

use crate::base::side::Pair;

/// On threads of their own: these wait for the network, and must not hold up the workers that compute.
pub fn at_once<T: Send, U: Send>(inputs: Pair<T>, work: impl Fn(T) -> U + Sync) -> Pair<U> {
    std::thread::scope(|scope| {
        let old = scope.spawn(|| work(inputs.old));
        let new = work(inputs.new);
        Pair::new(
            old.join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            new,
        )
    })
}
