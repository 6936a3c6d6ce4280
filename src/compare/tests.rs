use std::path::Path;

use super::budget::Meter;
use super::*;
use crate::base::limits::UnpackLimit;
use crate::diff::Whitespace;

/// Of two folders in `top`, which hold one file each.
fn compare(top: &Path, files: Pair<(&str, &str)>) -> Comparison {
    let open = |side: &str, (name, content): (&str, &str)| {
        std::fs::create_dir(top.join(side)).unwrap();
        std::fs::write(top.join(side).join(name), content).unwrap();
        crate::ecosystem::open(&top.join(side), UnpackLimit::default()).unwrap()
    };
    let old = open("old", files.old);
    let new = open("new", files.new);
    Comparison::new(Pair::new(old.0, new.0), Pair::new(old.1, new.1))
}

#[test]
fn a_file_that_cannot_be_read_again_keeps_the_reason() {
    let top = tempfile::tempdir().unwrap();
    let comparison = compare(top.path(), Pair::new(("a.txt", "x\n"), ("b.txt", "x\n")));
    let file = &comparison[FileId(0)];
    assert!(file.read().is_ok() && file.unread().is_none());
    std::fs::remove_file(top.path().join("new/b.txt")).unwrap();
    assert!(file.texts().is_err());
    assert!(matches!(file.unread(), Some(Unread::Failed(_))));
    assert!(file.error().is_some());
}

#[test]
fn too_many_edits_in_all_make_the_largest_diffs_coarse() {
    let top = tempfile::tempdir().unwrap();
    let mut comparison = compare(
        top.path(),
        Pair::new(("a", "1\nx\n2\ny\n3\n"), ("a", "4\nx\n5\ny\n6\n")),
    );
    let file = &mut comparison.files[0];
    let mut budget = Budget::new(Pair::default(), 1);
    budget.edits = Meter::new(0);
    budget.edits.spend(1);
    for (share, edits) in [(3, 3), (2, 1)] {
        budget.edit_share = share;
        file.keep_within(&budget);
        assert_eq!(file.edits(Whitespace::Exact).len(), edits);
    }
    assert_eq!(file.facts(Whitespace::Exact), [Fact::Coarse]);
}

#[test]
fn too_many_changed_lines_in_all_bound_the_diffs_without_white_space() {
    for (share, edits) in [(3, 3), (2, 1)] {
        let top = tempfile::tempdir().unwrap();
        let mut comparison = compare(
            top.path(),
            Pair::new(("a", "1\nx\n2\ny\n3\n"), ("a", "4\n x\n5\n y\n6\n")),
        );
        let file = &mut comparison.files[0];
        let mut budget = Budget::new(Pair::default(), 1);
        budget.changed_lines = Meter::new(0);
        budget.changed_lines.spend(1);
        budget.edit_share = share;
        file.keep_within(&budget);
        assert_eq!(file.edits(Whitespace::IgnoreAll).len(), edits);
        assert_eq!(
            file.facts(Whitespace::IgnoreAll).contains(&Fact::Coarse),
            edits == 1
        );
    }
}
