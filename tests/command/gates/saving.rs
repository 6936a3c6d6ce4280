//! Nothing that is saved gets lost.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use super::*;

fn changed() -> Sandbox {
    Sandbox::with(&[("a.txt", "1\n")], &[("a.txt", "2\n")])
}

fn saved_reviews(sandbox: &Sandbox) -> Vec<std::path::PathBuf> {
    let mut files = files_under(&sandbox.path("state"));
    files.retain(|file| file.extension().is_some_and(|ending| ending == "json"));
    files
}

#[test]
fn approvals_are_written_through_a_link_and_keep_their_mode() {
    let sandbox = changed();
    fs::create_dir(sandbox.path("team")).unwrap();
    symlink("team/all.toml", sandbox.path("link.toml")).unwrap();
    let real = sandbox.path("team/all.toml");
    sandbox
        .run("old new --approve first --approvals link.toml")
        .ok();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o660)).unwrap();
    sandbox
        .run("new old --approve second --approvals link.toml")
        .ok();

    let stored = fs::read_to_string(&real).unwrap();
    assert!(stored.contains("first") && stored.contains("second"));
    assert!(sandbox.path("link.toml").is_symlink());
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o660);
    assert_eq!(files_under(&sandbox.path("team")), [real]);
}

#[test]
fn marks_are_written_through_a_link() {
    let sandbox = changed();
    let note = |text: &str| {
        let mut terminal = sandbox.open("old new --file a.txt");
        assert!(
            terminal
                .sees("a.txt")
                .press(&format!("c{text}\r"))
                .sees(text)
                .press("q")
                .ends()
                .success()
        );
    };
    note("first");
    let link = saved_reviews(&sandbox).remove(0);
    fs::rename(&link, sandbox.path("synced.json")).unwrap();
    symlink(sandbox.path("synced.json"), &link).unwrap();
    note("second");
    assert!(link.is_symlink());
    assert!(
        fs::read_to_string(sandbox.path("synced.json"))
            .unwrap()
            .contains("second")
    );
}

#[test]
fn a_note_whose_save_failed_is_tried_again_or_handed_back() {
    for is_mended in [true, false] {
        let sandbox = changed();
        sandbox.write("state", "a file in the folder's place");
        let mut terminal = sandbox.open("old new --file a.txt");
        terminal
            .sees("a.txt")
            .press("cworth keeping\r")
            .sees("not saved");
        if is_mended {
            fs::remove_file(sandbox.path("state")).unwrap();
        }
        terminal.press("q").ends();
        if is_mended {
            assert_eq!(sandbox.json("old new")["notes"][0]["text"], "worth keeping");
        } else {
            terminal.sees("this note is not saved: worth keeping");
        }
    }
}

#[test]
fn a_mark_notices_a_setuid_bit() {
    let sandbox = changed();
    let mut terminal = sandbox.open("old new --file a.txt");
    assert!(
        terminal
            .sees("a.txt")
            .press(" ")
            .sees("✓ reviewed")
            .press("q")
            .ends()
            .success()
    );
    let is_reviewed = || sandbox.json("old new")["files"][0]["reviewed"].clone();
    assert_eq!(is_reviewed(), true);
    fs::set_permissions(
        sandbox.path("new/a.txt"),
        fs::Permissions::from_mode(0o4644),
    )
    .unwrap();
    assert_eq!(is_reviewed(), false);
}

/// Kills `--approve` as it enters a system call. Gives the files that are then beside the approvals.
#[cfg(target_os = "linux")]
fn approve_and_kill(sandbox: &Sandbox, call: &str) -> Vec<std::path::PathBuf> {
    let ran = sandbox.shell(&format!(
        "strace -f -o /dev/null -e inject={call}:signal=KILL '{PROGRAM}' new old --approve second --approvals team/all.toml || echo killed"
    ));
    assert!(ran.ok().out.contains("killed"), "{call}");
    files_under(&sandbox.path("team"))
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs strace"]
fn a_kill_at_any_step_of_a_save_leaves_the_old_file_alone() {
    let mut sandbox = changed();
    fs::create_dir(sandbox.path("team")).unwrap();
    let file = sandbox.path("team/all.toml");
    let approve = "old new --approve first --approvals team/all.toml";
    sandbox.run(approve).ok();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o660)).unwrap();
    let before = fs::read(&file).unwrap();

    for call in ["fchmod", "fdatasync", "linkat", "/^rename"] {
        assert_eq!(approve_and_kill(&sandbox, call), [file.as_path()], "{call}");
        assert_eq!(fs::read(&file).unwrap(), before, "{call}");
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o660);
    }
    sandbox.run(approve).ok();
    assert!(files_under(&sandbox.path("cache/bumpdiff/drafts")).is_empty());

    // Without a cache on the same file system, the draft is beside the file until the next save.
    sandbox.set("XDG_CACHE_HOME", "/dev/null");
    assert_eq!(approve_and_kill(&sandbox, "/^rename").len(), 2);
    sandbox.run(approve).ok();
    assert_eq!(files_under(&sandbox.path("team")), [file]);
}
