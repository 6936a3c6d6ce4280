//! Holds `src/` to the rules in `docs/architecture.md`. Each check is also shown to fail on a sample.

#[path = "architecture/outline.rs"]
mod outline;

use std::collections::{BTreeMap, BTreeSet};

use outline::{ModulePath, Outline};

/// A folder imports only from the rows before its own.
const ROWS: [&[&str]; 15] = [
    &["base"],
    &["archive"],
    &["diff"],
    &["code"],
    &["fetch"],
    &["ecosystem"],
    &["index"],
    &["compare"],
    &["evidence"],
    &["analysis"],
    &["state"],
    &["review"],
    &["view"],
    &["report", "tui"],
    &["cli"],
];

/// Crates, each with the one folder that may name it.
const CONFINED_CRATES: [(&str, &str); 6] = [
    ("clap", "cli"),
    ("clap_complete", "cli"),
    ("clap_mangen", "cli"),
    ("crossterm", "tui"),
    ("ratatui", "tui"),
    ("ureq", "fetch"),
];

type Faults = BTreeSet<String>;

fn row_of(folder: &str) -> Option<usize> {
    ROWS.iter().position(|row| row.contains(&folder))
}

fn imports_against_the_rows(outline: &Outline) -> Faults {
    let mut faults = Faults::new();
    for module in &outline.modules {
        if row_of(&module[0]).is_none() {
            faults.insert(format!("{} is in no row", module[0]));
        }
    }
    for mention in &outline.mentions {
        let own = &mention.module[0];
        let Some(other) = mention.in_this_crate().and_then(<[String]>::first) else {
            continue;
        };
        let is_before = row_of(other).is_some() && row_of(other) < row_of(own);
        if other != own && !is_before {
            faults.insert(format!("{} imports {other}", mention.module.join("::")));
        }
    }
    faults
}

/// For each file or folder, the siblings that it imports.
fn sibling_imports(outline: &Outline) -> BTreeMap<ModulePath, BTreeSet<ModulePath>> {
    let mut imports: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for mention in &outline.mentions {
        let own = &mention.module;
        let Some(path) = mention.in_this_crate() else {
            continue;
        };
        if outline.is_in_tests(own) {
            continue;
        }
        let other = outline.home_of(path);
        // They never part if one holds the other.
        if let Some(fork) = own.iter().zip(&other).position(|(own, other)| own != other) {
            let siblings = imports.entry(own[..=fork].to_vec()).or_default();
            siblings.insert(other[..=fork].to_vec());
        }
    }
    imports
}

fn imports_in_rings(outline: &Outline) -> Faults {
    let imports = sibling_imports(outline);
    let leads_to = |start: &ModulePath, goal: &ModulePath| {
        let mut seen = BTreeSet::from([start]);
        let mut waiting = vec![start];
        while let Some(module) = waiting.pop() {
            let imported = imports.get(module).into_iter().flatten();
            waiting.extend(imported.filter(|&next| seen.insert(next)));
        }
        seen.contains(goal)
    };
    let mut faults = Faults::new();
    for (own, others) in &imports {
        for other in others.iter().filter(|other| leads_to(other, own)) {
            faults.insert(format!("{} imports {}", own.join("::"), other.join("::")));
        }
    }
    faults
}

fn crates_out_of_place(outline: &Outline) -> Faults {
    let mut faults = Faults::new();
    for mention in &outline.mentions {
        for (name, folder) in CONFINED_CRATES {
            if mention.path[0] == name && mention.module[0] != folder {
                faults.insert(format!("{} names {name}", mention.module.join("::")));
            }
        }
    }
    faults
}

#[track_caller]
fn assert_faults(found: Faults, expected: &[&str]) {
    let found = Vec::from_iter(found);
    assert!(found == expected, "found:\n{}\n", found.join("\n"));
}

#[test]
fn imports_run_one_way() {
    assert_faults(imports_against_the_rows(&Outline::of_src()), &[]);
}

#[test]
fn no_siblings_import_each_other() {
    assert_faults(imports_in_rings(&Outline::of_src()), &[]);
}

#[test]
fn confined_crates_stay_in_their_folders() {
    assert_faults(crates_out_of_place(&Outline::of_src()), &[]);
}

#[test]
fn no_trick_saves_a_line() {
    assert_faults(Outline::of_src().tricks, &[]);
}

#[test]
fn upward_and_sideways_imports_are_caught() {
    let sample = Outline::of(&[
        ("base/a.rs", "use crate::{base::b, diff::Edit as Change};"),
        ("base/b.rs", "use super::super::state::Store;"),
        (
            "diff/mod.rs",
            r#"fn f() { print!("{}", crate::cli::NAME); }"#,
        ),
        (
            "report/mod.rs",
            "fn f(_: crate::tui::Look, _: crate::view::Row) {}",
        ),
        ("misc/mod.rs", ""),
        ("fuzz.rs", "use crate::cli::run;"),
    ]);
    assert_faults(
        imports_against_the_rows(&sample),
        &[
            "base::a imports diff",
            "base::b imports state",
            "diff imports cli",
            "misc is in no row",
            "report imports tui",
        ],
    );
}

#[test]
fn a_ring_is_caught_through_folders_and_re_exports() {
    let sample = Outline::of(&[
        (
            "diff/mod.rs",
            "mod a; mod b; mod c; mod d; pub use a::A; struct Own;",
        ),
        ("diff/a.rs", "use super::{Own, b::B}; pub struct A;"),
        ("diff/b.rs", "pub struct B(crate::diff::c::C, super::d::D);"),
        ("diff/c/mod.rs", "mod inner; pub struct C;"),
        ("diff/c/inner.rs", "use crate::diff::A;"),
        (
            "diff/d.rs",
            "use super::Own; #[cfg(test)] mod tests { use crate::diff::A; }",
        ),
    ]);
    assert_faults(
        imports_in_rings(&sample),
        &[
            "diff::a imports diff::b",
            "diff::b imports diff::c",
            "diff::c imports diff::a",
        ],
    );
}

#[test]
fn a_crate_out_of_place_is_caught() {
    let sample = Outline::of(&[
        ("cli/mod.rs", "use clap::Parser; use ureq;"),
        (
            "view/mod.rs",
            "#[derive(Clone, clap::ValueEnum)] enum A {} fn f(_: ratatui::Frame) {}",
        ),
    ]);
    assert_faults(
        crates_out_of_place(&sample),
        &["cli names ureq", "view names clap", "view names ratatui"],
    );
}

#[test]
fn each_trick_is_caught() {
    let source = "
        fn a() { match () { () if x => {} () => {} } }
        fn b() { return x = y; }
        fn c() { return x += y; }
        fn d() { let (a, b): (u8, u8) = (x, y); }
        fn e() { (a, b) = (x, y); }
        fn fine() { let (a, b) = pair; let (Some(a), Some(b)) = (x, y) else { return x == y }; }";
    assert_faults(
        Outline::of(&[("base/mod.rs", source)]).tricks,
        &[
            "base::a has `match ()`",
            "base::b has `return x = y`",
            "base::c has `return x = y`",
            "base::d has `let (a, b) = (x, y)`",
            "base::e has `(a, b) = (x, y)`",
        ],
    );
}

/// `cargo install --git` looks through every folder that is not hidden, and refuses a second program.
#[test]
fn cargo_finds_one_package_in_the_repository() {
    let visible = ignore::WalkBuilder::new(env!("CARGO_MANIFEST_DIR"))
        .filter_entry(|entry| entry.file_name() != "target")
        .build();
    let manifests = visible
        .map(Result::unwrap)
        .filter(|entry| entry.file_name() == "Cargo.toml");
    assert_eq!(manifests.count(), 1);
}
