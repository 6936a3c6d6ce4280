use crate::support::*;

const SENDS: &str = "import os, requests\nrequests.post(url, json=dict(os.environ))\n";

fn holding(old: &[(&str, Vec<u8>)], new: &[(&str, Vec<u8>)]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("old.zip", zip(old));
    sandbox.write("new.zip", zip(new));
    sandbox
}

#[test]
fn members_pair_across_versioned_names_and_are_files_only_when_readable() {
    let version = |version: &str| {
        wheel(
            "pip",
            version,
            &[
                ("pip/a.py", &format!("v = '{version}'\n")),
                ("pip/same.py", "x\n"),
            ],
        )
    };
    let sandbox = holding(
        &[("pip-1.0-py3-none-any.whl", version("1.0"))],
        &[("pip-1.1-py3-none-any.whl", version("1.1"))],
    );
    sandbox
        .run("old.zip new.zip --readable")
        .prints(&["-v = '1.0'\n+v = '1.1'"])
        .omits(&["!}/pip/same.py", "not-inspected"]);
    sandbox
        .run("old.zip new.zip --readable --name-only")
        .prints(&["pip-1.1-py3-none-any.whl!/pip/a.py\n"]);
    for flags in ["", "--format patch", "--name-only"] {
        sandbox
            .run(&format!("old.zip new.zip {flags}"))
            .omits(&["a.py", "left out"]);
    }
    sandbox
        .run("old.zip new.zip")
        .prints(&["3 changed files inside archives"]);
    sandbox
        .run("old.zip new.zip --file pip/a.py")
        .prints(&["+v = '1.1'"]);
}

#[test]
fn a_new_archive_is_compared_with_its_nearest_older_sibling() {
    let version = |version: &str| {
        rooted_tgz(
            &format!("dep-{version}"),
            &[("a.txt", &format!("{version}\n"))],
        )
    };
    let stay = [
        ("dep-1.0.tgz", version("1.0")),
        ("dep-1.9.tgz", version("1.9")),
        ("dep-3.0.tgz", version("3.0")),
        ("z", vec![]),
    ];
    let grown = [&stay[..], &[("dep-1.10.tgz", version("1.10"))]].concat();
    holding(&stay, &grown)
        .run("old.zip new.zip --readable")
        .prints(&["changed since dep-1.9.tgz", "-1.9\n+1.10\n"]);
}

#[test]
fn an_archive_that_was_only_repacked_says_so() {
    let [one, two] = [("a", "1"), ("b", "2")];
    let sandbox = holding(
        &[("x.jar", zip(&[one, two]))],
        &[("x.jar", zip(&[two, one]))],
    );
    sandbox
        .run("old.zip new.zip --readable")
        .prints(&[
            "only repacked, with the same 2 members",
            "Files changed (1)",
        ])
        .omits(&["Findings"]);
}

#[test]
fn a_new_root_folder_or_bytes_after_the_end_are_more_than_repacking() {
    let rooted = |root| [("x.tgz", rooted_tgz(root, &[("a", "1")]))];
    holding(&rooted("lib-1.0"), &rooted("bin-1.0"))
        .run("old.zip new.zip")
        .prints(&["The root folder changed from lib-1.0/ to bin-1.0/"]);

    let jar = zip(&[("a", "1")]);
    let ending = |end: &[u8]| {
        holding(
            &[("x.jar", jar.clone())],
            &[("x.jar", [&jar, end].concat())],
        )
        .findings("old.zip new.zip")
    };
    assert_eq!(ending(b"more"), ["medium ambiguous-archive x.jar"]);
    assert!(ending(&[0; 100]).is_empty());
}

#[test]
fn the_hook_of_an_unchanged_archive_counts_once_it_is_installed() {
    let tarball = npm_tarball(
        "d",
        "1.0.0",
        r#", "scripts": {"postinstall": "node a"}"#,
        &[],
    );
    let version = |dependencies: &str| {
        let manifest = format!(r#"{{"name": "x", "dependencies": {{{dependencies}}}}}"#);
        [
            ("package.json", manifest.into_bytes()),
            ("d.tgz", tarball.clone()),
        ]
    };
    let findings =
        holding(&version(""), &version(r#""d": "file:d.tgz""#)).findings("old.zip new.zip");
    assert!(
        findings.contains(&"high install-hook d.tgz".to_owned()),
        "{findings:?}"
    );
}

#[test]
fn the_rules_see_inside_but_only_an_installed_hook_counts() {
    let inner = |files: Files| [("x.whl", wheel("x", "1.0", files))];
    let findings = holding(
        &inner(&[]),
        &inner(&[("a.py", SENDS), ("a.pth", "import a\n")]),
    )
    .findings("old.zip new.zip");
    assert_eq!(findings, ["high suspicious-network x.whl!/a.py:2"]);

    let with_hook = |dependencies: &str| {
        let manifest = (
            "package.json",
            format!(r#"{{"name": "x", "dependencies": {{{dependencies}}}}}"#).into_bytes(),
        );
        let version = |fields| {
            [
                manifest.clone(),
                ("v/d.tgz", npm_tarball("d", "1.0.0", fields, &[])),
            ]
        };
        holding(
            &version(""),
            &version(r#", "scripts": {"postinstall": "node a"}"#),
        )
        .findings("old.zip new.zip")
    };
    assert_eq!(
        with_hook(r#""d": "file:./v/d.tgz""#),
        ["high install-hook v/d.tgz"]
    );
    assert!(with_hook("").is_empty());
}

#[test]
fn an_archive_past_a_limit_is_not_opened_and_says_why() {
    let nested = |depth| {
        (0..depth).fold(zip(&[("a.txt", "deep\n")]), |inner, _| {
            zip(&[("n.zip", inner)])
        })
    };
    holding(&[], &[("n.zip", nested(2))])
        .run("old.zip new.zip --readable")
        .prints(&["n.zip!/n.zip!/n.zip!/a.txt", "+deep"]);
    holding(&[], &[("n.zip", nested(3))])
        .run("old.zip new.zip --readable")
        .prints(&["not-inspected", "it lies inside 3 others"])
        .omits(&["+deep"]);

    let large = || rooted_tgz("r", &[("a.txt", &"a\n".repeat(300_000))]);
    let sandbox = holding(&[], &[("a.tgz", large()), ("b.tgz", large())]);
    sandbox
        .run("old.zip new.zip --readable --stat --max-unpacked 2M")
        .prints(&[
            "a.tgz!/r/a.txt",
            "not-inspected  b.tgz",
            "it would pass the unpack limit",
        ]);
}
