//! A gate finds every changed lockfile, and knows what it is measured from.

use super::*;

const REMOTE: &str = "git+https://example.invalid/lib";

/// A repository `work` with these files on main, and a branch `change` checked out.
fn branch(files: Files) -> Sandbox {
    let mut sandbox = Sandbox::new();
    for part in ["AUTHOR", "COMMITTER"] {
        sandbox.set(&format!("GIT_{part}_NAME"), "Ada");
        sandbox.set(&format!("GIT_{part}_EMAIL"), "ada@example.invalid");
    }
    sandbox.set("GIT_CONFIG_GLOBAL", "/dev/null");
    sandbox.shell("git init -qb main work").ok();
    commit(&sandbox, files);
    sandbox.shell("git -C work checkout -qb change").ok();
    sandbox
}

fn commit(sandbox: &Sandbox, files: Files) {
    for (name, text) in files {
        sandbox.write(&format!("work/{name}"), text);
    }
    sandbox
        .shell("cd work; git add -A; git commit -qm change")
        .ok();
}

/// Its package comes from git, so that nothing is fetched.
fn locked(commit: &str) -> String {
    let lib = json!({ "version": "1.0.0", "resolved": format!("{REMOTE}#{commit}") });
    package_lock(&["lib"], &[("lib", &lib)]).to_string()
}

fn bumped() -> Sandbox {
    let sandbox = branch(&[("package-lock.json", &locked("old"))]);
    commit(&sandbox, &[("package-lock.json", &locked("new"))]);
    sandbox
}

fn gate(sandbox: &Sandbox, before: &str) -> Ran {
    sandbox.shell(&format!(
        "cd work; {before}; bumpdiff --lock --stat --require-approval"
    ))
}

/// As GitHub checks out a pull request: its merge with main, one commit deep, detached, and with no other branch.
const CHECK_OUT: &str = "(cd work; git checkout -q --detach main; git merge -q --no-ff --no-edit change; git update-ref refs/pull/1/merge HEAD; git checkout -q change)
    rm -rf runner; git init -q runner; cd runner; git remote add origin \"file://$(dirname \"$PWD\")/work\"
    git fetch -q --no-tags --depth=1 origin +refs/pull/1/merge:refs/remotes/pull/1/merge; git checkout -q refs/remotes/pull/1/merge";

#[test]
fn a_checkout_without_its_base_is_an_error_that_says_what_to_fetch() {
    let sandbox = bumped();
    for subject in ["--lock", "--lock package-lock.json"] {
        let run = |before: &str| {
            sandbox.shell(&format!(
                "{CHECK_OUT}; {before}; bumpdiff {subject} --fail-on low"
            ))
        };
        let refused = run("true").fails_with(&["shallow", "fetch-depth: 0"]);
        run("echo >> package-lock.json; echo 'a==1' > requirements.txt").exits(2);
        let (_, rest) = refused.err.split_once(": git fetch").unwrap();
        run(&format!("git fetch {}", rest.split(". ").next().unwrap()))
            .exits(1)
            .prints(&["#new"]);
    }
    sandbox
        .shell(&format!("{CHECK_OUT}; bumpdiff --lock --base origin/main"))
        .fails_with(&["Fetch"]);
    sandbox.shell(&format!("{CHECK_OUT}; bumpdiff --lock")).ok();
}

#[test]
fn the_manuals_recipe_works_on_a_checkout_made_as_github_makes_it() {
    let manual = include_str!("../../../docs/approvals.md");
    let (_, section) = manual.split_once("## Gates").unwrap();
    let (_, rest) = section.split_once("```sh\n").unwrap();
    let (recipe, _) = rest.split_once("```").unwrap();
    let sandbox = bumped();
    let run = |script: &str| {
        sandbox.shell(&format!(
            "unset TMPDIR; export GITHUB_BASE_REF=main; {CHECK_OUT}\n{script}"
        ))
    };
    run(recipe).exits(1);
    sandbox
        .shell("cd work; bumpdiff --lock --approve read")
        .ok();
    commit(&sandbox, &[]);
    run(recipe).ok();
    let summary = std::fs::read_to_string(sandbox.path("runner/dependency-review.md")).unwrap();
    assert!(
        summary.contains("1 of 1 approved, 1 in bulk, 1 new since the base"),
        "{summary}"
    );
}

#[test]
fn nothing_uncommitted_hides_the_branchs_bump() {
    let sandbox = bumped();
    let untracked = format!("echo 'a @ {REMOTE}' > requirements-ci.txt");
    gate(&sandbox, &untracked).exits(1).prints(&["#new"]);
    sandbox
        .shell("cd work; bumpdiff --lock --stat")
        .ok()
        .prints(&["#new"]);
    gate(
        &sandbox,
        "rm *.txt; sed -i.bak 's/\"version\":\"1.0.0\",\"dep/\"version\":\"2.0.0\",\"dep/' *.json",
    )
    .exits(1)
    .prints(&["#new"]);
}

#[test]
fn the_remotes_main_comes_before_a_local_one() {
    let sandbox = bumped();
    gate(&sandbox, "git update-ref refs/remotes/origin/main change").ok();
    gate(&sandbox, "git update-ref refs/remotes/origin/main main; git branch -f main change; git commit -q --allow-empty -m more")
        .exits(1)
        .prints(&["#new"]);
}

#[test]
fn requirements_in_folders_constraints_and_links_are_found() {
    for path in [
        "requirements/prod.txt",
        "constraints/3.12.txt",
        "ci/constraints-dev.txt",
        "pins/shared.in",
    ] {
        let line = |commit: &str| format!("lib @ {REMOTE}@{commit}\n");
        let including = ("requirements.txt", "-r pins/shared.in\n");
        let sandbox = branch(&[including, ("pins/shared.in", ""), (path, &line("old"))]);
        commit(
            &sandbox,
            &[
                (path, &line("new")),
                ("requirements/README.txt", "Read me, please.\n"),
            ],
        );
        let ran = gate(&sandbox, "true").exits(1).prints(&["lib@new"]);
        assert!(ran.err.contains("README.txt"), "{}", ran.err);
    }

    let sandbox = branch(&[("locks/web.json", &locked("old"))]);
    sandbox.shell("cd work; ln -s locks/web.json package-lock.json; git add -A; git commit -qm link; git branch -f main").ok();
    commit(&sandbox, &[("locks/web.json", &locked("new"))]);
    gate(&sandbox, "true").exits(1).prints(&["#new"]);
}

#[test]
fn a_rename_is_followed_and_a_lockfile_that_goes_trips_the_gate() {
    let files = [
        ("app/package-lock.json", &*locked("old")),
        ("app/package.json", "{}"),
    ];
    for (change, complaint) in [
        ("git mv app web", None),
        ("mv app web", None),
        ("git mv app/package-lock.json app/npm-shrinkwrap.json", None),
        (
            "git mv app/package-lock.json .",
            Some("moved away from its manifest"),
        ),
        ("git rm -qr app", Some("was deleted")),
        (
            "git mv app/package-lock.json app/lock.bak",
            Some("was deleted"),
        ),
        (": > app/package-lock.json", Some("was emptied")),
    ] {
        let sandbox = branch(&files);
        let ran = gate(&sandbox, change);
        let Some(complaint) = complaint else {
            ran.ok();
            continue;
        };
        ran.exits(1).prints(&[complaint]);
        let approved = "bumpdiff --lock --approve meant --approvals a.toml; bumpdiff --lock --require-approval --approvals a.toml";
        sandbox.shell(&format!("cd work; {approved}")).ok();
    }
    let named = "cd work; git mv app web; bumpdiff --lock web/package-lock.json --require-approval";
    branch(&files).shell(named).ok();
}

#[test]
fn a_submodule_that_moved_is_named() {
    let sandbox = branch(&[("package-lock.json", &locked("old"))]);
    let point = |digit: &str| {
        format!(
            "git update-index --add --cacheinfo 160000,{},vendor; git commit -qm point",
            digit.repeat(40)
        )
    };
    let ran = gate(
        &sandbox,
        &format!(
            "mkdir vendor; {}; git branch -f main; {}",
            point("1"),
            point("2")
        ),
    )
    .ok();
    assert!(
        ran.err.contains("vendor changed and is not reviewed"),
        "{}",
        ran.err
    );
}

#[test]
fn a_hook_of_a_linked_worktree_reads_a_lockfile_below_the_top() {
    let sandbox = branch(&[("app/package-lock.json", &locked("old"))]);
    let hook = format!("#!/bin/sh\nexec '{PROGRAM}' --lock --stat --require-approval\n");
    sandbox.write("work/.git/hooks/pre-commit", hook);
    sandbox.write("new.json", locked("new"));
    let ran = sandbox.shell(
        "cd work; chmod +x .git/hooks/pre-commit; git worktree add -q ../linked; cd ../linked
        cp ../new.json app/package-lock.json; git commit -qam bump",
    );
    assert!(
        ran.exits(1)
            .err
            .contains("It came from git+https://example.invalid/lib#old")
    );
}

#[test]
fn a_clone_of_a_working_folder_is_measured_from_its_main() {
    gate(&bumped(), "git clone -q . ../clone; cd ../clone").exits(1);
}
