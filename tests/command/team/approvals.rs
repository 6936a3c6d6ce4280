use super::*;

const FILE: &str = "bumpdiff-approvals.toml";
const GATE: &str = "--stat --fail-on low --require-approval --approvals bumpdiff-approvals.toml";

fn hooked() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("old.tgz", npm_tarball("x", "1.0.0", "", &[]));
    sandbox.write("new.tgz", npm_tarball("x", "2.0.0", HOOK, &[]));
    sandbox
}

#[test]
fn an_approval_opens_the_gate_for_those_bytes_and_findings_alone() {
    let sandbox = hooked();
    let gate = || sandbox.run(&format!("old.tgz new.tgz {GATE}"));
    gate().exits(1);
    let approved = sandbox.run("old.tgz new.tgz --approve harmless").ok();
    assert!(approved.err.contains("this accepts 1 high finding"));
    gate()
        .ok()
        .prints(&["high    accepted  install-hook", ": harmless"]);
    let package = sandbox.json("old.tgz new.tgz");
    assert_eq!(
        [
            &package["approval"]["reason"],
            &package["findings"][0]["accepted"]
        ],
        [&json!("harmless"), &json!(true)]
    );

    let approved = read(&sandbox, FILE);
    assert!(approved.contains(&sha256(&std::fs::read(sandbox.path("new.tgz")).unwrap())));
    sandbox.write(FILE, approved.replace("install-hook", "obfuscation"));
    gate().exits(1).prints(&["Potentially problematic"]);

    sandbox.write(FILE, approved);
    sandbox.write(
        "new.tgz",
        npm_tarball("x", "2.0.0", HOOK, &[("a.js", "other();\n")]),
    );
    assert!(
        gate()
            .exits(1)
            .err
            .contains("x 1.0.0 → 2.0.0: not approved")
    );
}

#[test]
fn a_folder_is_approved_by_its_files() {
    let sandbox = Sandbox::with(&[("a", "1\n")], &[("a", "2\n")]);
    sandbox.run("old new --approve fine").ok();
    sandbox.run(&format!("old new {GATE}")).ok();
    sandbox.write("new/a", "3\n");
    sandbox.run(&format!("old new {GATE}")).exits(1);
}

#[test]
fn a_gate_reads_only_the_file_that_it_is_given() {
    let sandbox = hooked();
    sandbox.run("old.tgz new.tgz --approve harmless").ok();
    for gate in ["--fail-on high", "--require-approval"] {
        let ran = sandbox
            .run(&format!("old.tgz new.tgz {gate}"))
            .exits(1)
            .omits(&["accepted"]);
        assert!(ran.err.contains("--approvals bumpdiff-approvals.toml"));
    }
}

#[test]
fn the_file_stays_sorted_keeps_comments_and_merges() {
    let project = Project::new();
    project.run("--file fresh --approve first").ok();
    let commented = read(&project.sandbox, FILE)
        .replace("[[approval]]", "# Asked upstream.\n[[approval]]")
        .replace("\"first\"", "\"first\" # twice");
    project.sandbox.write(
        FILE,
        format!("{commented}# The end.\n").replace('\n', "\r\n"),
    );
    let approve = |name| {
        format!(
            "git checkout -qb {name} main; bumpdiff --lock {LOCK} --file {name} --approve ok; git commit -qm ok {FILE}"
        )
    };
    project.sandbox.shell(&format!("git add {FILE}; git commit -qm first; {}; {}; git stash -q; git merge -q --no-edit web", approve("web"), approve("deep"))).ok();

    let merged = read(&project.sandbox, FILE);
    let order = [
        "npm:deep",
        "# Asked upstream.\r\n[[approval]] # npm:fresh 2.0.0\r\npackage = \"npm:fresh\"",
        "# twice",
        "npm:web",
        "# The end.",
    ]
    .map(|part| merged.find(part).expect(part));
    assert!(order.is_sorted(), "{merged}");
}

#[test]
fn format_1_opens_and_a_mistake_names_its_line() {
    let sandbox = hooked();
    let [old, new] =
        ["old.tgz", "new.tgz"].map(|name| sha256(&std::fs::read(sandbox.path(name)).unwrap()));
    let stored = format!(
        "version = 1\n\n[[approval]]\npackage = \"npm:x\"\nold = \"1.0.0\"\nnew = \"2.0.0\"\nold-hash = \"sha256:{old}\"\nnew-hash = \"sha256:{new}\"\n\
         by = \"Ada\"\ndate = 2026-01-02\nreason = \"fine\"\nfindings = [{{ severity = \"high\", rule = \"install-hook\", place = \"package.json:3\" }}]\nnotes = [\"n\"]\n"
    );
    sandbox.write(FILE, format!("\u{feff}{stored}"));
    sandbox
        .run(&format!("old.tgz new.tgz {GATE}"))
        .ok()
        .prints(&["approved by Ada on 2026-01-02: fine"]);
    for (from, to, complaint) in [
        ("reason =", "reasn =", "line 11"),
        (
            "by = \"Ada\"",
            "<<<<<<< HEAD",
            "line 9: this is a merge conflict",
        ),
        ("version = 1", "version = 3", "a newer bumpdiff"),
    ] {
        let broken = stored.replace(from, to);
        sandbox.write(FILE, &broken);
        sandbox
            .run("old.tgz new.tgz --approve again")
            .fails_with(&[FILE, complaint]);
        assert_eq!(read(&sandbox, FILE), broken);
    }
}

#[test]
fn approvals_that_came_with_the_change_are_marked() {
    let project = Project::new();
    project.run("--file web --approve earlier").ok();
    project
        .sandbox
        .shell(&format!("git add {FILE}; git commit -qm approve"))
        .ok();
    project.run(GATE).exits(1);
    project.run("--approve later").ok();
    let ran = project.run(&format!("{GATE} --format json")).ok();
    for package in ran.packages() {
        assert_eq!(
            package["approval"]["new"],
            package["new"]["name"] != "web",
            "{package}"
        );
    }
    project
        .run(&format!("{GATE} --format markdown"))
        .ok()
        .prints(&["7 of 7 approved, 6 in bulk, 6 new since the base"])
        .omits(&["Needs attention"]);
}

#[test]
fn what_is_not_fetched_is_approved_by_its_exact_entry() {
    let project = Project::new();
    let pin = |commit: &str, hash: &str| {
        project.lock("2.0.0", |packages| {
            packages["node_modules/fresh"] = json!({ "version": "2.0.0", "resolved": format!("git+https://me:secret@example.invalid/a.git?q#{commit}") });
            packages["node_modules/private"] = json!({ "version": "1.0.0", "integrity": integrity(hash.as_bytes()) });
        });
    };
    pin("abc", "one");
    project.run(GATE).exits(2);
    project.run("--approve known").ok();
    assert!(!read(&project.sandbox, FILE).contains("secret"));
    project.run(GATE).ok();
    pin("abd", "one");
    project.run(GATE).exits(1);
    pin("abc", "two");
    project.run(GATE).exits(2);
}

#[test]
fn a_lockfile_that_swaps_the_bytes_of_an_approved_version_is_not_approved() {
    let project = Project::new();
    project.run("--approve fine").ok();
    project.lock("2.0.0", |packages| {
        packages["node_modules/web"]["integrity"] = integrity(b"other").into();
    });
    assert!(
        project
            .run(&format!("--require-approval --approvals {FILE}"))
            .exits(1)
            .err
            .contains("web 1.0.0 → 2.0.0: not approved")
    );
}

#[test]
fn neighbours_that_two_branches_add_merge_by_keeping_both_sides() {
    let project = Project::new();
    project.run("--approve same --file fresh").ok();
    project
        .sandbox
        .shell("git add *.toml; git commit -qm first; git branch other")
        .ok();
    for (package, then) in [
        ("tool", "git checkout -q other"),
        (
            "web",
            "git merge main || sed -i.bak '/^[<=>]\\{7\\}/d' *.toml",
        ),
    ] {
        project
            .run(&format!("--approve same --file {package}"))
            .ok();
        project
            .sandbox
            .shell(&format!("git add *.toml; git commit -qm {package}; {then}"))
            .ok();
    }
    project.run("--stat").ok().prints(&["3 of 7 approved"]);
}

#[test]
fn an_approval_carries_its_notes_to_everyone_and_can_be_renewed() {
    let project = Project::new();
    project.run("--approve typo --file deep").ok();
    project.run("--approve meant --file deep").ok();
    let notes =
        r#"notes = ["new side of a.js:2-3: fine: <!-- really", "a.js: all of it", "loose words"]"#;
    let file = "bumpdiff-approvals.toml";
    project
        .sandbox
        .write(file, read(&project.sandbox, file) + notes);
    let package = &project.run("--format json --file deep").packages()[0];
    assert_eq!(package["approval"]["reason"], "meant");
    assert_eq!(package["notes"][2]["end_line"], 3);
    assert_eq!(package["notes"][2]["quote"][0], "run('2.0.0');");
    project.run("--format markdown --stat").prints(&[
        "loose words",
        "`a.js`: all of it",
        "fine: &lt;!-- really",
    ]);
}

#[test]
fn a_gate_says_why_it_trips_and_knows_an_approval_of_other_bytes() {
    let project = Project::new();
    project.run("--approve fine --file web").ok();
    let file = "bumpdiff-approvals.toml";
    let written = read(&project.sandbox, file);
    let (before, after) = written.split_once("new-hash = \"sha256:").unwrap();
    project.sandbox.write(
        file,
        format!(
            "{before}new-hash = \"sha256:{}{}",
            "0".repeat(64),
            &after[64..]
        ),
    );
    let ran = project
        .run(&format!(
            "--approvals {file} --require-approval --fail-on medium --format markdown --stat"
        ))
        .exits(1);
    let ran = ran.prints(&[
        "**The gate fails**, for 7 packages. To approve, run `bumpdiff`",
        "the archive has changed",
    ]);
    let reasons: Vec<&str> = ran
        .err
        .lines()
        .filter(|line| line.contains(" → "))
        .collect();
    assert!(
        reasons[1].contains("deep 1.0.0 → 2.0.0: high"),
        "{reasons:?}"
    );
    assert!(
        reasons[2].contains("web 1.0.0 → 2.0.0: not approved: the archive"),
        "{reasons:?}"
    );

    for (right, wrong) in [
        ("\"medium\"", "\"meduim\""),
        ("\"fine\"", "\" \""),
        (&after[..64], "abc"),
        ("new-hash", "# new-hash"),
    ] {
        project
            .sandbox
            .write(file, written.replacen(right, wrong, 1));
        project
            .run("--stat")
            .fails_with(&["bumpdiff-approvals.toml, line "]);
    }
}
