//! Puts approvals into the file's text. Each comment stays with the approval or the key that it stands at.

use toml_edit::{
    Array, ArrayOfTables, Decor, DocumentMut, InlineTable, Item, RawString, Table, TomlError, Value,
};

use super::record::{Approval, ApprovalSubject, FORMAT_VERSION, ListedFinding};
use crate::base::text::escape;

const HEADER: &str =
    "# Dependency upgrades that were reviewed and approved with bumpdiff. Comments are kept.\n";

/// `known` is what `text` holds, in its order. One for the same subject is replaced.
pub fn with(text: &str, known: &[Approval], added: &[Approval]) -> Result<String, TomlError> {
    let mut document: DocumentMut = text.parse()?;
    if document.is_empty() {
        let comments = if text.trim().is_empty() { HEADER } else { text };
        document = format!("{}\nversion = {FORMAT_VERSION}\n", comments.trim_end()).parse()?;
    }
    if let Some(version) = document.get_mut("version").and_then(Item::as_value_mut) {
        replace(version, FORMAT_VERSION.into());
    }
    let stored = document
        .remove("approval")
        .and_then(|item| item.into_array_of_tables().ok())
        .unwrap_or_default();
    let mut tables: Vec<_> = known
        .iter()
        .map(|approval| &approval.subject)
        .zip(stored)
        .collect();
    for approval in added {
        let mut same = tables
            .iter_mut()
            .filter(|(subject, _)| **subject == approval.subject)
            .peekable();
        if same.peek().is_some() {
            for (_, table) in same {
                fill(table, approval);
            }
        } else {
            let mut table = Table::new();
            fill(&mut table, approval);
            tables.push((&approval.subject, table));
        }
    }
    tables.sort_by_key(|(subject, _)| *subject);

    let mut sorted = ArrayOfTables::new();
    for (position, (_, mut table)) in (1..).zip(tables) {
        table.set_position(Some(position));
        sorted.push(table);
    }
    document.insert("approval", Item::ArrayOfTables(sorted));
    Ok(document.to_string())
}

fn fill(table: &mut Table, approval: &Approval) {
    let subject = &approval.subject;
    let text = |text: &Option<String>| text.as_ref().map(Value::from);
    // Git splits a conflict where both sides have four equal lines in a row, so the hashes stand between the others.
    let fields = [
        ("package", Some(Value::from(&subject.package))),
        ("old", text(&subject.versions.old)),
        ("new", text(&subject.versions.new)),
        ("reason", Some(Value::from(&approval.reason))),
        ("old-hash", text(&subject.hashes.old)),
        ("new-hash", text(&subject.hashes.new)),
        ("entry", text(&subject.entry)),
        ("how", approval.how.map(|how| how.to_string().into())),
        ("entry-hash", text(&subject.entry_hash)),
        ("by", Some(Value::from(&approval.by))),
        ("date", Some(Value::from(approval.date))),
    ];
    for (key, value) in fields {
        match (table.get_mut(key).and_then(Item::as_value_mut), value) {
            (Some(old), Some(new)) => replace(old, new),
            (None, Some(new)) => table[key] = Item::Value(new),
            (_, None) => {}
        }
    }
    extend(table, "fields", approval.fields.iter().map(Value::from));
    extend(table, "findings", approval.findings.iter().map(finding));
    extend(table, "notes", approval.notes.iter().map(Value::from));
    label(table, subject);
}

/// The comments around it stay.
fn replace(old: &mut Value, mut new: Value) {
    *new.decor_mut() = old.decor().clone();
    *old = new;
}

/// Names it on its first and its last line. Git leaves the lines that two neighbours share outside their
/// conflict, and keeping both sides would then fuse them.
fn label(table: &mut Table, subject: &ApprovalSubject) {
    let version = subject
        .versions
        .as_ref()
        .map(Option::as_deref)
        .newest()
        .unwrap_or_default();
    let name = escape(format!("{} {version}", subject.package).trim_end()).into_owned();
    let end = format!(" # end of {name}");
    let comment = |decor: &Decor| {
        decor
            .suffix()
            .and_then(RawString::as_str)
            .unwrap_or_default()
            .to_owned()
    };
    if comment(table.decor()).is_empty() {
        table.decor_mut().set_suffix(format!(" # {name}"));
    }
    let mut values: Vec<&mut Value> = table
        .iter_mut()
        .filter_map(|(_, item)| item.as_value_mut())
        .collect();
    for value in values
        .iter_mut()
        .filter(|value| comment(value.decor()) == end)
    {
        value.decor_mut().set_suffix("");
    }
    if let Some(last) = values.pop().filter(|last| comment(last.decor()).is_empty()) {
        last.decor_mut().set_suffix(end);
    }
}

/// Adds what the list lacks, one a line. What it has stays, with the comments in between.
fn extend(table: &mut Table, key: &str, values: impl Iterator<Item = Value>) {
    let bare = |value: &Value| value.clone().decorated("", "").to_string();
    let listed = table.get(key).and_then(Item::as_array);
    let known: std::collections::HashSet<String> = listed.into_iter().flatten().map(bare).collect();
    for value in values.filter(|value| !known.contains(&bare(value))) {
        let item = table.entry(key).or_insert(Item::Value(Array::new().into()));
        if let Some(tables) = item.as_array_of_tables() {
            *item = Item::Value(tables.clone().into_array().into());
        }
        if let Some(list) = item.as_array_mut() {
            let comment = list
                .trailing()
                .as_str()
                .unwrap_or_default()
                .trim_end()
                .to_owned();
            list.push_formatted(value.decorated(format!("{comment}\n  "), ""));
            list.set_trailing_comma(true);
            list.set_trailing("\n");
        }
    }
}

fn finding(listed: &ListedFinding) -> Value {
    let fields = [
        ("severity", Some(&listed.severity)),
        ("rule", Some(&listed.rule)),
        ("place", listed.place.as_ref()),
        ("message", Some(&listed.message)),
    ];
    let present = fields
        .into_iter()
        .filter_map(|(key, value)| Some((key, value?)));
    InlineTable::from_iter(present).into()
}
