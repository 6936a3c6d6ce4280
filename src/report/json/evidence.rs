//! What a release's repository and the advisories say.

use std::borrow::Cow;

use serde::Serialize;

use crate::evidence::Gathered;
use crate::evidence::advisories::Vulnerability;
use crate::evidence::repository::{CommitSource, RepositoryCheck, Stray, StrayKind};

#[derive(Serialize)]
pub struct EvidenceJson<'a> {
    repository: Option<RepositoryJson<'a>>,
    vulnerabilities: Option<&'a [Vulnerability]>,
    advisories_date: Option<&'a str>,
}

#[derive(Serialize)]
struct RepositoryJson<'a> {
    url: Option<&'a str>,
    commit: Option<&'a str>,
    tag: Option<&'a str>,
    found_by: Option<CommitSource>,
    not_in_repository: Option<Vec<Cow<'a, str>>>,
    built: Option<Vec<Cow<'a, str>>>,
    not_checked: Option<&'a str>,
}

impl<'a> EvidenceJson<'a> {
    pub fn of(gathered: &'a Gathered) -> Self {
        let known = gathered.vulnerabilities.iter().flatten().next();
        EvidenceJson {
            repository: gathered.repository.as_deref().map(RepositoryJson::of),
            vulnerabilities: known.map(|it| &it.all[..]),
            advisories_date: known.map(|it| it.date.as_str()),
        }
    }
}

impl<'a> RepositoryJson<'a> {
    fn of(check: &'a RepositoryCheck) -> Self {
        let commit = check.compared().map(|it| &it.commit);
        let paths = |is_wanted: fn(&&Stray) -> bool| {
            let strays = check.compared()?.strays.iter().filter(is_wanted);
            Some(strays.map(|it| it.path.text()).collect())
        };
        RepositoryJson {
            url: check.url.as_deref(),
            commit: commit.map(|it| it.id.as_str()),
            tag: commit.and_then(|it| it.tag.as_deref()),
            found_by: commit.map(|it| it.found_by),
            not_in_repository: paths(|_| true),
            built: paths(|it| it.kind == StrayKind::Built),
            not_checked: check.why_not_checked(),
        }
    }
}
