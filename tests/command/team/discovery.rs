use super::*;

#[test]
fn the_uncommitted_change_comes_before_the_branch() {
    let project = Project::new();
    let sandbox = &project.sandbox;
    let found = || sandbox.run("--stat").ok();
    assert!(
        found()
            .prints(&["Packages changed (7)"])
            .err
            .contains("package-lock.json: the uncommitted change")
    );

    sandbox.shell("git checkout -qb bump").ok();
    project.commit();
    assert!(
        found()
            .prints(&["Packages changed (7)"])
            .err
            .contains("its merge base with main")
    );
    let hint = project.run("").ok().prints(&["No differences"]).err;
    let (_, command) = hint.trim().split_once("use: bumpdiff ").unwrap();
    sandbox.run(command).ok().prints(&["Packages changed (7)"]);

    sandbox.shell("git checkout -q main").ok();
    assert!(
        found()
            .prints(&["No differences"])
            .err
            .contains("--preview NAME")
    );
}

#[test]
fn every_changed_lockfile_is_reviewed_or_named() {
    let project = Project::new();
    project.sandbox.write("Gemfile.lock", "GEM\n");
    project
        .sandbox
        .write("py/requirements.txt", "a @ git+https://example.invalid/a\n");
    let ran = project
        .sandbox
        .shell("git add -f py; cd py; bumpdiff --lock --stat")
        .ok()
        .prints(&[
            "Packages changed (8)",
            "in requirements.txt",
            "in ../package-lock.json",
        ]);
    assert!(
        ran.err
            .contains("../Gemfile.lock changed and is not reviewed")
    );
}

#[test]
fn a_preview_starts_from_the_locked_version() {
    let project = Project::new();
    project.sandbox.shell("git checkout -q .").ok();
    project
        .sandbox
        .run("--preview tool --stat")
        .ok()
        .prints(&["tool 1.0.0 → 2.0.0"]);
    assert!(
        project
            .sandbox
            .run("--preview npm:tool@1.0.0")
            .ok()
            .err
            .contains("already has")
    );
    project
        .sandbox
        .run("--preview absent")
        .fails_with(&["no such package"]);
}

#[test]
fn a_lockfile_without_the_flag_suggests_it() {
    let sandbox = Sandbox::with(&[("yarn.lock", "a\n")], &[("yarn.lock", "b\n")]);
    sandbox
        .run("new/yarn.lock")
        .fails_with(&["bumpdiff --lock new/yarn.lock"]);
    assert!(
        sandbox
            .run("old/yarn.lock new/yarn.lock")
            .ok()
            .prints(&["+b"])
            .err
            .contains("--lock old/yarn.lock new/yarn.lock")
    );
    sandbox.run("").fails_with(&["bumpdiff --lock"]);
}

#[test]
fn a_preview_says_which_of_several_versions_it_took() {
    let project = Project::new();
    project.lock("1.0.0", |packages| {
        packages["node_modules/web/node_modules/tool"] = json!({ "version": "1.5.0" });
    });
    let ran = project.sandbox.run("--preview tool --stat").ok();
    let told = "took npm:tool@1.0.0 from package-lock.json; the project also locks 1.5.0";
    assert!(ran.err.contains(told), "{}", ran.err);
}

#[test]
fn a_preview_of_an_older_line_starts_from_the_version_in_that_line() {
    let project = Project::new();
    project.lock("3.0.0", |packages| {
        packages["node_modules/web/node_modules/tool"] = json!({ "version": "1.0.0" });
    });
    let ran = project.sandbox.run("--preview tool@2.0.0 --stat").ok();
    ran.prints(&["tool 1.0.0 → 2.0.0"]);
}
