//! What both of yarn's formats do with a range that nothing in the file asks for.

use std::collections::HashMap;

use super::edges::unclaimed;
use crate::ecosystem::lockfile::{Dependent, Lockfile, Purpose, SiteUser, Supplier};

/// It is the project's own: a `resolutions` entry, or a dependency of a manifest that could not be read. In the second
/// case, a range that goes may have given way to any version that stays.
pub fn finish(read: Lockfile, has_all_direct: bool) -> Lockfile {
    let mut read = read.with_needs_of_edges(has_all_direct);
    let unclaimed = unclaimed(&read);
    let mut last_claimed: HashMap<String, String> = HashMap::new();
    for edge in read.edges.iter().filter(|_| !has_all_direct) {
        let sites = &read.entries[edge.target].sites;
        last_claimed.extend(sites.first().map(|it| (edge.name.clone(), it.key.clone())));
    }
    for position in unclaimed {
        let entry = &mut read.entries[position];
        if entry.locked.supplier == Supplier::Workspace {
            continue;
        }
        let site = &mut entry.sites[0];
        let fallback = last_claimed.get(&site.name).cloned();
        site.user = SiteUser::Unknown { fallback };
        let name = site.name.clone();
        let user = Dependent::Project("a workspace or a resolution".to_owned());
        read.add_edge(user, &name, position, Purpose::Unknown);
    }
    read
}
