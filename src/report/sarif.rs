//! SARIF 2.1.0, for code scanning. Its results are what is left to decide: findings that no approval accepts, and the
//! other reasons for attention.

use std::collections::BTreeSet;
use std::env;
use std::io::Write;
use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::json;
use super::stop::Stop;
use super::upgrade::Report;
use crate::analysis::api::{Outcome, ProjectUse};
use crate::analysis::findings::{Finding, Severity};
use crate::base::checksum::file_key;
use crate::base::text::{self, counted};
use crate::review::{AttentionReason, Stake};

const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_');

pub struct SarifPackage<'a> {
    pub title: String,
    pub findings: &'a [Finding],
    pub reasons: &'a [AttentionReason],
    pub is_approved: bool,
    /// Its lines in the lockfiles, from 0. Without any, a result stands at the package's own file.
    pub entries: Vec<(&'a Path, u32)>,
    pub project: Option<&'a Path>,
}

#[derive(Clone, Copy, serde::Serialize)]
#[serde(rename_all = "lowercase")]
enum Level {
    Note,
    Warning,
    Error,
}

struct SarifResult {
    rule: String,
    level: Level,
    message: String,
    location: Option<Value>,
}

pub fn write_upgrade(report: &Report<'_>, out: &mut dyn Write) -> Result<(), Stop> {
    let review = report.review;
    let package = SarifPackage {
        title: review.title(),
        findings: &report.selection.findings,
        reasons: review.attention(),
        is_approved: report.selection.approval.is_some(),
        entries: Vec::new(),
        project: review
            .comparison
            .project
            .as_ref()
            .map(|it| it.folder.as_path()),
    };
    write(&[package], out)
}

pub fn write(packages: &[SarifPackage<'_>], out: &mut dyn Write) -> Result<(), Stop> {
    let results = Vec::from_iter(packages.iter().flat_map(SarifPackage::results));
    let ids = BTreeSet::from_iter(results.iter().map(|it| it.rule.as_str()));
    let rule = |id: &str| json!({ "id": id, "shortDescription": { "text": id.replace('-', " ") } });
    let driver = json!({
        "name": "bumpdiff",
        "version": env!("CARGO_PKG_VERSION"),
        "rules": Vec::from_iter(ids.into_iter().map(rule)),
    });
    let results = Vec::from_iter(results.iter().map(SarifResult::as_json));
    let log = json!({ "version": "2.1.0", "runs": [{ "tool": { "driver": driver }, "results": results }] });
    json::write_value(&log, out)
}

impl SarifPackage<'_> {
    fn results(&self) -> Vec<SarifResult> {
        let open = self.findings.iter().filter(|it| !it.is_accepted);
        let mut results = Vec::from_iter(open.flat_map(|it| self.of_finding(it)));
        let is_told =
            |reason: &AttentionReason| self.findings.iter().any(|it| Some(it.rule) == reason.rule);
        let others = Vec::from_iter(
            self.reasons
                .iter()
                .filter(|it| !self.is_approved && !is_told(it)),
        );
        let is_alike = |one: &&AttentionReason, other: &&AttentionReason| {
            one.stake == Stake::Capability && (one.stake, &one.gist) == (other.stake, &other.gist)
        };
        for alike in others.chunk_by(is_alike) {
            results.extend(self.of_reasons(alike));
        }
        results
    }

    fn of_finding(&self, finding: &Finding) -> Vec<SarifResult> {
        let level = match finding.severity {
            Severity::High => Level::Error,
            Severity::Medium => Level::Warning,
            Severity::Low => Level::Note,
        };
        let place = finding
            .path
            .as_ref()
            .map(|it| (it.to_string(), finding.line));
        self.at_entries(&finding.rule.to_string(), level, &finding.message, place)
    }

    /// A new capability is one result, however many places it has.
    fn of_reasons(&self, alike: &[&AttentionReason]) -> Vec<SarifResult> {
        let reason = alike[0];
        let rule = reason.stake.kind().to_string();
        if let Some(project) = self.project.filter(|_| reason.stake == Stake::Breaks) {
            let broken = reason
                .uses
                .iter()
                .filter(|it| it.outcome == Outcome::Breaks);
            return Vec::from_iter(broken.map(|it| self.of_break(reason, it, project)));
        }
        let mut message = reason.message.clone();
        let more = alike.len() - 1 + alike.iter().map(|it| it.unlisted).sum::<usize>();
        if more > 0 {
            message += &format!(", and {}", counted(more, "more place"));
        }
        let place = reason.place.as_ref().map(|it| (it.path.clone(), it.line));
        self.at_entries(&rule, Level::Warning, &message, place)
    }

    fn of_break(
        &self,
        reason: &AttentionReason,
        found: &ProjectUse,
        project: &Path,
    ) -> SarifResult {
        let why = if found.why.is_empty() {
            String::new()
        } else {
            format!(" ({})", found.why)
        };
        SarifResult {
            rule: reason.stake.kind().to_string(),
            level: Level::Error,
            message: format!("{} breaks this line{why}. {}", self.title, reason.message),
            location: Some(location(&project.join(&found.at.path), Some(found.at.line))),
        }
    }

    /// `place` is a path in the package, and perhaps a line.
    fn at_entries(
        &self,
        rule: &str,
        level: Level,
        message: &str,
        place: Option<(String, Option<u32>)>,
    ) -> Vec<SarifResult> {
        let inside = match &place {
            Some((path, Some(line))) => format!(", {path}:{}", line + 1),
            Some((path, None)) => format!(", {path}"),
            None => String::new(),
        };
        let result = |location| SarifResult {
            rule: rule.to_owned(),
            level,
            message: format!("{}{inside}: {message}", self.title),
            location,
        };
        if self.entries.is_empty() {
            return vec![result(place.map(|(path, line)| in_package(&path, line)))];
        }
        let locations = self
            .entries
            .iter()
            .map(|&(path, line)| location(path, Some(line)));
        locations.map(Some).map(result).collect()
    }
}

impl SarifResult {
    fn as_json(&self) -> Value {
        json!({
            "ruleId": self.rule,
            "level": self.level,
            "message": { "text": plain_message(&self.message) },
            "locations": Vec::from_iter(&self.location),
            // Several results share a lockfile's line, and must not be taken for one.
            "partialFingerprints": { "bumpdiff/v1": file_key(&self.message) },
        })
    }
}

/// In a message, brackets would make a link and braces a placeholder.
fn plain_message(message: &str) -> String {
    let escaped = text::escape(message).replace('\\', "\\\\");
    escaped
        .replace('[', "\\[")
        .replace(']', "\\]")
        .replace('{', "{{")
        .replace('}', "}}")
}

/// From the current folder, which code scanning takes for the top of the checkout.
fn location(path: &Path, line: Option<u32>) -> Value {
    let here = env::current_dir().unwrap_or_default();
    let path = path.strip_prefix(here).unwrap_or(path);
    let uri = match url::Url::from_file_path(path) {
        Ok(address) => address.to_string(),
        Err(()) => {
            let parts = path
                .iter()
                .filter(|it| *it != ".")
                .map(|it| it.to_string_lossy());
            encoded(&Vec::from_iter(parts).join("/"))
        }
    };
    physical_location(&json!({ "uri": uri }), line)
}

fn in_package(path: &str, line: Option<u32>) -> Value {
    physical_location(
        &json!({ "uri": encoded(path), "uriBaseId": "PACKAGE" }),
        line,
    )
}

fn physical_location(artifact: &Value, line: Option<u32>) -> Value {
    let region = json!({ "startLine": line.map_or(1, |line| line + 1) });
    json!({ "physicalLocation": { "artifactLocation": artifact, "region": region } })
}

fn encoded(path: &str) -> String {
    utf8_percent_encode(path, ESCAPED_IN_PATHS).to_string()
}
