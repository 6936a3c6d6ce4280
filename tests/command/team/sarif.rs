use super::*;

/// `level rule path:line` of each result, and its message.
fn results(ran: &Ran) -> Vec<(String, String)> {
    let log: Value = serde_json::from_str(&ran.out).unwrap();
    let result = |it: &Value| {
        let place = &it["locations"][0]["physicalLocation"];
        let parts = [
            &it["level"],
            &it["ruleId"],
            &place["artifactLocation"]["uri"],
        ];
        let head = parts.map(|it| it.as_str().unwrap()).join(" ");
        let message = it["message"]["text"].as_str().unwrap().to_owned();
        (format!("{head}:{}", place["region"]["startLine"]), message)
    };
    log["runs"][0]["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(result)
        .collect()
}

#[test]
fn a_result_stands_at_its_entry_until_it_is_approved() {
    let project = Project::new();
    let lock: Value =
        serde_json::from_slice(&std::fs::read(project.sandbox.path(LOCK)).unwrap()).unwrap();
    let text = format!("{lock:#}");
    project.sandbox.write(LOCK, &text);
    let line = 1 + text
        .lines()
        .position(|it| it.contains("node_modules/deep"))
        .unwrap();
    let found = results(&project.run("--format sarif").ok());
    let hook = found
        .iter()
        .find(|(head, _)| head.starts_with("error"))
        .unwrap();
    assert_eq!(hook.0, format!("error install-hook {LOCK}:{line}"));
    assert!(
        hook.1.starts_with("deep 1.0.0 → 2.0.0, package.json:3: "),
        "{hook:?}"
    );
    assert!(
        found
            .iter()
            .any(|(head, _)| head.starts_with("warning major"))
    );
    project.run("--approve read").ok();
    assert_eq!(results(&project.run("--format sarif").ok()), []);
}

#[test]
fn every_layout_of_lockfile_has_its_entry_found() {
    let registry = Registry::start();
    for version in ["1.0.0", "2.0.0"] {
        let name = format!("a_b-{version}-py3-none-any.whl");
        registry.publish_python("a-b", &name, wheel("a_b", version, &[]), false);
        registry.publish_npm(
            "abcd",
            version,
            "latest",
            npm_tarball("abcd", version, "", &[]),
        );
    }
    let sandbox = registry.sandbox();
    for (name, text, line) in [
        (
            "requirements.txt",
            "x-a-b==2.0.0\n    # via a-b\nA_B==V\n",
            3,
        ),
        (
            "poetry.lock",
            "[[package]]\nname = \"x\"\nversion = \"1\"\n[package.dependencies]\na-b = \"V\"\n[[package]]\nname = \"a-b\"\nversion = \"V\"\n[metadata]\nlock-version = \"2.0\"\n",
            7,
        ),
        (
            "yarn.lock",
            "# yarn lockfile v1\n\"@x/abcd@*\":\n  version \"2.0.0\"\n  dependencies:\n    abcd \"V\"\nabcd@V:\n  version \"V\"\n",
            6,
        ),
    ] {
        sandbox.write(&format!("old/{name}"), text.replace('V', "1.0.0"));
        sandbox.write(&format!("new dir/{name}"), text.replace('V', "2.0.0"));
        let ran = sandbox
            .shell(&format!(
                "bumpdiff --lock old/{name} \"$PWD/new dir/{name}\" --format sarif"
            ))
            .ok();
        let found = results(&ran);
        assert!(!found.is_empty(), "{name}");
        for (head, _) in found {
            assert!(
                head.ends_with(&format!(" new%20dir/{name}:{line}")),
                "{head}"
            );
        }
    }
}

#[test]
fn a_break_stands_at_the_projects_line_and_package_text_is_no_link() {
    let sandbox = Sandbox::new();
    sandbox.write("old.whl", wheel("x", "1.0", &[("x.py", "def f(): pass\n")]));
    sandbox.write(
        "new.whl",
        wheel(
            "x",
            "1.1",
            &[("x.py", "\n"), ("[a](b){0}.pth", "import os\n")],
        ),
    );
    sandbox.write("app/a.py", "import x\nx.f()\n");
    let found = results(
        &sandbox
            .run("old.whl new.whl --project app --format sarif")
            .ok(),
    );
    assert_eq!(found[0].0, "error install-hook %5Ba%5D%28b%29%7B0%7D.pth:1");
    assert!(found[0].1.contains(r"\[a\](b){{0}}.pth"), "{found:?}");
    assert_eq!(found[1].0, "error impact app/a.py:2");
}
