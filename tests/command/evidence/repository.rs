use super::*;

const NAMED: &str = r#", "repository": "owner/demo""#;
const CODE: (&str, &str) = ("index.js", "exports.a = 1\nexports.b = 2\n");

/// The user's git takes the forge for the folder `forge`.
fn sandbox() -> Sandbox {
    let mut sandbox = Sandbox::new();
    let forge = sandbox.path("forge");
    let settings = format!(
        "[user]\nname = Ada\nemail = ada@example.invalid\n[url \"file://{}/\"]\ninsteadOf = https://github.com/\n",
        forge.display()
    );
    sandbox.write("gitconfig", settings);
    sandbox.set("GIT_CONFIG_GLOBAL", sandbox.path("gitconfig"));
    sandbox
        .shell("git init -qb main forge/owner/demo; cd forge/owner/demo; git config uploadpack.allowFilter true")
        .ok();
    sandbox
}

/// Returns the commit's id.
fn commit(sandbox: &Sandbox, tag: &str, files: Files) -> String {
    for (path, text) in files {
        sandbox.write(&format!("forge/owner/demo/{path}"), text);
    }
    let tagging = if tag.is_empty() {
        "true".to_owned()
    } else {
        format!("git tag -am release {tag}")
    };
    let script = format!(
        "cd forge/owner/demo; git add .; git commit -q --allow-empty -m 'Make {tag}'; {tagging}; git rev-parse HEAD"
    );
    sandbox.shell(&script).ok().out.trim().to_owned()
}

/// Each side's files in the repository, then in the archive.
fn upgrade(committed: [Files; 2], published: [Files; 2], fields: &str) -> Sandbox {
    let sandbox = sandbox();
    for (at, (side, version)) in [("old", "1.0.0"), ("new", "1.1.0")].into_iter().enumerate() {
        release(&sandbox, side, NAMED, published[at]);
        let manifest = sandbox
            .shell(&format!("tar xzOf {side}.tgz package/package.json"))
            .ok()
            .out;
        commit(
            &sandbox,
            &format!("v{version}"),
            &[committed[at], &[("package.json", &manifest)]].concat(),
        );
    }
    release(&sandbox, "new", &format!("{NAMED}{fields}"), published[1]);
    sandbox
}

fn checked(sandbox: &Sandbox) -> Value {
    sandbox.json(&format!("{SIDES} --repository"))
}

fn strays(package: &Value) -> Vec<String> {
    let mut findings = findings_of(package);
    findings.retain(|it| it.contains("not-in-repository"));
    findings
}

#[test]
fn the_same_files_are_the_same_whatever_their_line_ends() {
    let windows = ("index.js", &*CODE.1.replace('\n', "\r\n"));
    let sandbox = upgrade([&[], &[CODE]], [&[], &[windows]], "");
    let repository = &checked(&sandbox)["repository"];
    assert_eq!(repository["not_in_repository"], json!([]));
    assert_eq!(repository["found_by"], "tag");
    for format in ["plain", "markdown", "html"] {
        let ran = sandbox.run(&format!("{SIDES} --repository --offline --format {format}"));
        ran.ok().prints(&["Same as its repository at v1.1.0"]);
    }
    assert!(sandbox.json(SIDES)["repository"].is_null());
}

#[test]
fn code_that_the_commit_lacks_is_a_finding_at_its_line_and_a_diff() {
    let edited = |line: &str| {
        let code = format!("{}{line}\n", CODE.1);
        upgrade([&[CODE], &[]], [&[CODE], &[("index.js", &code)]], "")
    };
    let sandbox = edited("marker()");
    assert_eq!(
        strays(&checked(&sandbox)),
        ["medium not-in-repository index.js:3"]
    );
    let ran = sandbox.run(&format!("{SIDES} --repository")).ok();
    assert!(
        ran.out
            .split("From the repository at v1.1.0")
            .nth(1)
            .unwrap()
            .contains("+marker()")
    );
    let spawning = edited("require('child_process').exec('x')");
    assert_eq!(
        strays(&checked(&spawning)),
        ["high not-in-repository index.js:3"]
    );
}

#[test]
fn a_fixture_elsewhere_does_not_vouch_for_code() {
    let fixture = [("test/data/index.js", "marker()\n"), ("a.js", "")];
    let published = [("index.js", "marker()\n"), ("a.js", "")];
    let sandbox = upgrade([&[CODE], &fixture], [&[CODE], &published], "");
    assert_eq!(
        strays(&checked(&sandbox)),
        ["medium not-in-repository index.js:1"]
    );
}

#[test]
fn what_was_built_before_is_listed_and_never_the_same() {
    let new = [CODE, ("dist/b-2.js", "2"), ("extra.js", "3")];
    let sandbox = upgrade([&[CODE], &[]], [&[CODE, ("dist/a-1.js", "1")], &new], "");
    let package = checked(&sandbox);
    assert_eq!(strays(&package), ["medium not-in-repository extra.js:1"]);
    assert_eq!(package["repository"]["built"], json!(["dist/b-2.js"]));
    assert_eq!(
        package["repository"]["not_in_repository"],
        json!(["extra.js", "dist/b-2.js"])
    );
}

#[test]
fn a_hook_or_a_dependency_that_only_the_published_manifest_has_is_high() {
    for (fields, count) in [
        (r#", "scripts": {"postinstall": "node index.js"}"#, 1),
        (r#", "dependencies": {"helper": "1"}"#, 1),
        (r#", "gitHead": "0""#, 0),
    ] {
        let found = strays(&checked(&upgrade(
            [&[CODE], &[]],
            [&[CODE], &[CODE]],
            fields,
        )));
        assert_eq!(found.len(), count, "{fields}");
        assert!(
            found
                .iter()
                .all(|it| it.starts_with("high not-in-repository package.json"))
        );
    }
}

#[test]
fn a_commit_counts_only_if_a_branch_or_tag_holds_it() {
    let sandbox = sandbox();
    commit(&sandbox, "v1.0.0", &[("src/lib.rs", "")]);
    let id = commit(&sandbox, "", &[("src/lib.rs", "fn a() {}")]);
    let info = json!({ "git": { "sha1": id } }).to_string();
    sandbox.write(
        "old.crate",
        crate_file("demo", "1.0.0", &[("src/lib.rs", "")]),
    );
    let files = [("src/lib.rs", "fn a() {}"), (".cargo_vcs_info.json", &info)];
    sandbox.write("new.crate", crate_file("demo", "1.1.0", &files));
    let check = || sandbox.json("old.crate new.crate --repository=forge/owner/demo");
    assert_eq!(check()["repository"]["found_by"], "cargo-vcs-info");
    sandbox
        .shell(
            "cd forge/owner/demo; git update-ref refs/pull/1/head HEAD; git reset -q --hard HEAD^",
        )
        .ok();
    assert!(check()["repository"]["commit"].is_null());
    assert_eq!(strays(&check()), ["medium not-in-repository"]);
}

#[test]
fn npms_provenance_comes_before_git_head_and_that_before_a_tag() {
    use base64::Engine;
    let local = sandbox();
    let [attested, stated] = ["1", "2"].map(|text| commit(&local, "", &[("index.js", text)]));
    commit(&local, "v1.1.0", &[CODE]);
    let found = |has_provenance: bool| {
        let registry = Registry::start();
        registry.publish_npm(
            "demo",
            "1.1.0",
            "latest",
            npm_tarball("demo", "1.1.0", "", &[CODE]),
        );
        let statement = json!({ "predicate": { "buildDefinition": { "resolvedDependencies": [{ "digest": { "gitCommit": attested } }] } } });
        let payload = base64::engine::general_purpose::STANDARD.encode(statement.to_string());
        registry.put(
            "/attested",
            json!({ "attestations": [{ "bundle": { "dsseEnvelope": { "payload": payload } } }] })
                .to_string(),
        );
        registry.change_json("/npm/demo", |page| {
            let version = &mut page["versions"]["1.1.0"];
            version["gitHead"] = json!(stated);
            version["dist"]["attestations"]["url"] =
                json!(has_provenance.then(|| format!("{}/attested", registry.address)));
        });
        let arguments = format!(
            "npm:demo --repository={}",
            local.path("forge/owner/demo").display()
        );
        let repository = &registry.sandbox().json(&arguments)["repository"];
        [repository["found_by"].clone(), repository["commit"].clone()]
    };
    assert_eq!(found(true), ["provenance", &attested]);
    assert_eq!(found(false), ["git-head", &stated]);
}

#[test]
fn another_repository_is_a_finding_and_one_out_of_reach_is_not_checked() {
    let sandbox = upgrade([&[CODE], &[]], [&[CODE], &[CODE]], "");
    release(&sandbox, "new", r#", "repository": "other/demo""#, &[CODE]);
    assert!(sandbox.findings(SIDES)[0].starts_with("low repository-change"));
    assert!(findings_of(&checked(&sandbox))[0].starts_with("medium repository-change"));
    sandbox
        .run(&format!("{SIDES} --repository"))
        .ok()
        .prints(&["Not checked"])
        .omits(&["Same as"]);
}

/// A loopback server stands in for a host, and asks for a login.
#[test]
fn only_a_listed_host_is_contacted_with_credentials() {
    let server = Registry::start();
    let mut sandbox = Sandbox::new();
    let with_login = server.address.replace("://", "://ada:secret@");
    let settings = format!(
        "[http]\nextraHeader = Authorization: Bearer secret\n[url \"{with_login}/\"]\ninsteadOf = https://github.com/\ninsteadOf = https://example.invalid/\n"
    );
    sandbox.write("gitconfig", settings);
    sandbox.set("GIT_CONFIG_GLOBAL", sandbox.path("gitconfig"));
    sandbox.set("XDG_CONFIG_HOME", sandbox.path("settings"));
    let logins = |address: &str| {
        for side in ["old", "new"] {
            release(
                &sandbox,
                side,
                &format!(r#", "repository": "{address}""#),
                &[CODE],
            );
        }
        assert!(checked(&sandbox)["repository"]["not_checked"].is_string());
        server
            .take_requests()
            .into_iter()
            .map(|(_, has_login)| has_login)
            .max()
    };
    assert_eq!(logins("https://github.com/a/b"), Some(false));
    assert_eq!(logins("https://example.invalid/a/b"), None);
    sandbox.write(
        "settings/bumpdiff/config.toml",
        "repository-hosts = ['example.invalid']",
    );
    assert_eq!(logins("https://example.invalid/a/b"), Some(true));
}

#[test]
fn a_signal_ends_git_and_what_it_started() {
    let sandbox = upgrade([&[], &[]], [&[], &[]], "");
    sandbox.write(
        "bin/git",
        "#!/bin/sh\nsleep 30 &\necho $! > \"$HUNG.new\"; mv \"$HUNG.new\" \"$HUNG\"\nwait\n",
    );
    let program = env!("CARGO_BIN_EXE_bumpdiff");
    let script = format!(
        "chmod +x bin/git; HUNG=$PWD/hung PATH=$PWD/bin:$PATH '{program}' {SIDES} --repository & \
         until [ -e hung ]; do sleep 0.05; done; kill $!; wait $! || echo ended $?; \
         for _ in $(seq 200); do ps -o stat= -p $(cat hung) | grep -qv Z || exit 0; sleep 0.05; done; exit 1"
    );
    sandbox.shell(&script).ok().prints(&["ended 143"]);
}

#[test]
fn a_key_turns_the_check_on_and_the_repository_fills_the_notes() {
    let notes = ("CHANGELOG.md", "# 1.1.0\n\n- Removed the marker option\n");
    let edited = ("index.js", "stray()\n");
    let sandbox = upgrade([&[CODE], &[notes]], [&[CODE], &[edited]], "");
    let mut terminal = sandbox.open(SIDES);
    terminal.sees("ships no changelog. Its repository is https://github.com/owner/demo");
    terminal
        .sees("S compares with")
        .press("S")
        .sees("1 file not in its repository")
        .press("G")
        .sees("marker option");
    terminal
        .press("C")
        .sees("commits")
        .press("}")
        .sees("Make v1.1.0")
        .press("\x1b[27u\x1b[27u");
    terminal
        .click("opens the diff from the repository")
        .sees("the published files")
        .sees("stray()");
}

#[test]
fn a_package_that_links_to_anothers_files_is_found_in_its_own_folder() {
    let sandbox = sandbox();
    let shared = [("lib/a.js", "1"), ("lib/b.js", "2")];
    commit(
        &sandbox,
        "",
        &[
            shared[0],
            shared[1],
            ("index.js", "other"),
            ("packed/index.js", CODE.1),
        ],
    );
    sandbox
        .shell("ln -s ../lib forge/owner/demo/packed/lib")
        .ok();
    commit(&sandbox, "v1.1.0", &[]);
    release(&sandbox, "old", NAMED, &[]);
    release(&sandbox, "new", NAMED, &[shared[0], shared[1], CODE]);
    assert_eq!(
        checked(&sandbox)["repository"]["not_in_repository"],
        json!(["package.json"])
    );
}

#[test]
fn a_crate_whose_manifest_declares_more_than_the_repositorys_is_never_the_same() {
    let manifest = |version: &str, more: &str| {
        format!(
            "[package]\nname = \"demo\"\nversion = \"{version}\"\nreadme = \"README.md\"\nrepository = \"https://github.com/owner/demo\"\n{more}"
        )
    };
    for (more, count) in [
        ("[lib]\npath = \"src/lib.rs\"\n", 0),
        ("[lib]\npath = \"README.md\"\n", 1),
        ("build = \"README.md\"\n", 1),
        (
            "[dependencies.helper]\nversion = \"1\"\noptional = true\n",
            1,
        ),
    ] {
        let sandbox = sandbox();
        for (side, version, more) in [("old", "1.0.0", ""), ("new", "1.1.0", more)] {
            let original = manifest(version, "");
            let files = [("src/lib.rs", "pub fn a() {}\n"), ("README.md", "// A\n")];
            let committed = [files[0], files[1], ("Cargo.toml", &original)];
            commit(&sandbox, &format!("v{version}"), &committed);
            for (path, text) in files {
                sandbox.write(&format!("{side}/{path}"), text);
            }
            sandbox.write(&format!("{side}/Cargo.toml.orig"), &original);
            sandbox.write(&format!("{side}/Cargo.toml"), manifest(version, more));
        }
        let printed = sandbox.run("old new --repository --stat").ok().out;
        let findings = printed.matches("The manifest has the").count();
        assert_eq!(findings, count, "{printed}");
        assert_eq!(printed.contains("Same as"), count == 0, "{printed}");
    }
}

/// A Python project in a `src` layout, at the tags of two versions. Returns the commit of the second.
fn python_project(sandbox: &Sandbox) -> String {
    let project = "[project]\nname = 'demo'\ndependencies = ['Known_Helper>=1']\n";
    commit(sandbox, "v1.0", &[("src/demo.py", "a = 1\n")]);
    commit(sandbox, "v1.1", &[("pyproject.toml", project)])
}

#[test]
fn a_wheel_that_requires_more_than_its_repository_names_is_never_the_same() {
    let sandbox = sandbox();
    python_project(&sandbox);
    for (required, count) in [
        ("known-helper>=1", 0),
        ("helper", 1),
        ("known-helper @ https://example.invalid/a.whl", 1),
    ] {
        for (version, more) in [
            ("1.0", String::new()),
            ("1.1", format!("Requires-Dist: {required}\n")),
        ] {
            let fields = format!("Home-page: https://github.com/owner/demo\n{more}");
            sandbox.write(
                &format!("{version}.whl"),
                wheel_with("demo", version, &fields, &[("demo.py", "a = 1\n")]),
            );
        }
        let printed = sandbox.run("1.0.whl 1.1.whl --repository --stat").ok().out;
        assert_eq!(
            printed.matches("The manifest has the").count(),
            count,
            "{printed}"
        );
        assert_eq!(printed.contains("Same as"), count == 0, "{printed}");
    }
}

#[test]
fn a_python_release_has_its_commit_in_the_certificate_of_its_provenance() {
    use base64::Engine;
    let local = sandbox();
    let attested = python_project(&local);
    // In DER, Sigstore's extensions for the digests of the build's signer and of the source.
    let extension = |number: u8, digest: &str| {
        let start = b"\x30\x38\x06\x0a\x2b\x06\x01\x04\x01\x83\xbf\x30\x01";
        [
            start,
            &[number, 0x04, 0x2a, 0x0c, 0x28][..],
            digest.as_bytes(),
        ]
        .concat()
    };
    let certificate = [extension(10, &"0".repeat(40)), extension(13, &attested)].concat();
    let material =
        json!({ "certificate": base64::engine::general_purpose::STANDARD.encode(certificate) });
    let registry = Registry::start();
    let archive = wheel("demo", "1.1", &[("demo.py", "a = 1\n")]);
    registry.publish_python("demo", "demo-1.1-py3-none-any.whl", archive, false);
    registry.change_json("/simple/demo/", |page| {
        page["files"][0]["provenance"] = "/attested".into();
    });
    let bundle = json!({ "attestations": [{ "verification_material": material }] });
    registry.put(
        "/attested",
        json!({ "attestation_bundles": [bundle] }).to_string(),
    );
    let arguments = format!(
        "pypi:demo --repository={}",
        local.path("forge/owner/demo").display()
    );
    let repository = &registry.sandbox().json(&arguments)["repository"];
    assert_eq!(
        [&repository["found_by"], &repository["commit"]],
        ["provenance", &attested]
    );
}
