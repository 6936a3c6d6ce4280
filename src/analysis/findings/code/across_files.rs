//! A value that is decoded or downloaded in one file and run in another, where the old version did not do that.

use super::pairs::severity;
use crate::analysis::findings::{Evidence, Finding, Rule, Severity};
use crate::base::limits;
use crate::base::side::Side;
use crate::base::tally::Tally;
use crate::code::Language;
use crate::code::program::{Flow, FlowEnd, FlowStart, Sign};
use crate::compare::{CodeFile, FileId, Status};
use crate::index::{CrossFileRun, FileUse, FlowSource, Index};

pub fn find(evidence: Evidence<'_>) -> Vec<(FileId, Finding)> {
    let languages = [Language::JavaScript, Language::Python, Language::Rust];
    languages
        .into_iter()
        .flat_map(|language| in_language(evidence, language))
        .collect()
}

fn in_language(evidence: Evidence<'_>, language: Language) -> Vec<(FileId, Finding)> {
    let comparison = evidence.comparison;
    let index = comparison.index(Side::New);
    let surveyed = evidence.survey.files.iter();
    let changed: Vec<&CodeFile> = surveyed.filter(|code| code.language == language).collect();
    let mut files: Vec<FileId> = changed.iter().map(|code| code.id).collect();
    if changed.iter().any(|code| offers_new_use(index, code)) {
        files.extend(index.all());
        files.sort();
        files.dedup();
    }
    files.retain(|&file| index.code_language(file) == Some(language));
    let runs = index.cross_file_runs(&files, language);
    if runs.is_empty() {
        return Vec::new();
    }

    let old = comparison.index(Side::Old);
    let mut before: Vec<FileId> = changed
        .iter()
        .filter(|code| !code.is_new_code)
        .map(|code| code.id)
        .collect();
    let is_surveyed = |file: &FileId| changed.binary_search_by_key(file, |code| code.id).is_ok();
    before.extend(
        runs.iter()
            .map(|run| run.joint.0)
            .filter(|file| !is_surveyed(file)),
    );
    before.dedup();
    let mut known: Tally<_> = old
        .cross_file_runs(&before, language)
        .iter()
        .map(names)
        .collect();
    let new = runs.iter().filter(|run| !known.try_take(&names(run)));
    new.map(|run| finding(evidence, run)).collect()
}

/// Whether a use that it gained can meet another in a file that did not change.
fn offers_new_use(index: Index<'_>, code: &CodeFile) -> bool {
    let is_gained = |offset: usize| code.unmatched.new.iter().any(|site| site.offset == offset);
    let is_offered = |flow: &Flow| match (&flow.from, &flow.to) {
        (FlowStart::Source(found), FlowEnd::Export(_))
        | (FlowStart::Parameter { .. }, FlowEnd::Run(found)) => is_gained(found.offset),
        _ => false,
    };
    !code.unmatched.new.is_empty()
        && matches!(index.program(code.id, code.language), Some(Ok(program)) if program.flows.iter().any(is_offered))
}

fn names<'a>(run: &CrossFileRun<'a>) -> (Option<&'a str>, &'a str) {
    let source = match run.source {
        FlowSource::Found(source) => Some(source.found.name.as_str()),
        FlowSource::Unfollowed => None,
    };
    (source, &run.run.found.name)
}

/// It stands in a changed file, if any of the three is one.
fn finding(evidence: Evidence<'_>, found: &CrossFileRun<'_>) -> (FileId, Finding) {
    let comparison = evidence.comparison;
    let mut places = vec![found.joint, (found.run.file, found.run.found.offset)];
    let finding = match found.source {
        FlowSource::Found(source) => {
            places.push((source.file, source.found.offset));
            of_source(evidence, found, source)
        }
        FlowSource::Unfollowed => {
            let message = format!(
                "What is run ({}) is made from more than {} imported names. The rest were not followed.",
                described(evidence, found.run),
                limits::FLOW_INPUTS
            );
            Finding::new(Rule::NotInspected, Severity::Low, message)
        }
    };
    let is_changed = |(file, _): &(FileId, usize)| comparison[*file].status != Status::Unchanged;
    let (file, offset) = places.into_iter().find(is_changed).unwrap_or(found.joint);
    let text = comparison.index(Side::New).files.text(file).ok();
    let line = text.as_ref().map(|text| text.line_at(offset));
    let start = text
        .zip(line)
        .map_or(offset, |(text, line)| text.offset_of(line));
    let placed = finding.at(comparison[file].path(), line);
    (file, placed.at_byte(offset - start))
}

fn of_source(evidence: Evidence<'_>, found: &CrossFileRun<'_>, source: FileUse<'_>) -> Finding {
    let CrossFileRun { run, joint, .. } = *found;
    let [from, to] = [source, run].map(|it| described(evidence, it));
    let (rule, message) = match source.found.sign {
        Sign::Decode => (
            Rule::EncodedPayload,
            format!("Encoded data is decoded ({from}) and run ({to})."),
        ),
        _ => (
            Rule::SuspiciousNetwork,
            format!("What a network call ({from}) returns is run ({to})."),
        ),
    };
    // Installers and plugin loaders hand what they download from helper to helper.
    let is_direct = run.file == joint.0 || (source.file == joint.0 && run.found.sign == Sign::Eval);
    let severity = match rule {
        Rule::SuspiciousNetwork if !is_direct => Severity::Medium,
        _ => severity(evidence, rule),
    };
    Finding::new(rule, severity, message)
}

fn described(evidence: Evidence<'_>, it: FileUse<'_>) -> String {
    let path = evidence.comparison[it.file].path();
    format!("{} in {path}", it.found.name)
}
