use super::*;

fn advisory(id: &str, events: &[(&str, &str)], more: &Value) -> (String, String) {
    let events = Vec::from_iter(
        events
            .iter()
            .map(|(kind, version)| json!({ *kind: version })),
    );
    let affected = json!({ "package": { "ecosystem": "npm", "name": "demo" }, "ranges": [{ "type": "SEMVER", "events": events }] });
    let mut whole = json!({ "id": id, "modified": "2025-03-04T00:00:00Z", "summary": "A fault", "affected": [affected] });
    whole
        .as_object_mut()
        .unwrap()
        .extend(more.as_object().cloned().unwrap_or_default());
    (format!("{id}.json"), whole.to_string())
}

fn database(advisories: &[(String, String)]) -> Vec<u8> {
    zip(&Vec::from_iter(
        advisories.iter().map(|(name, text)| (name.as_str(), text)),
    ))
}

fn sandbox(advisories: &[(String, String)]) -> Sandbox {
    let sandbox = Sandbox::new();
    release(&sandbox, "old", "", &[]);
    release(&sandbox, "new", "", &[]);
    sandbox.write("all.zip", database(advisories));
    sandbox
}

fn brought_in(id: &str) -> (String, String) {
    advisory(id, &[("introduced", "1.1")], &Value::Null)
}

#[test]
fn each_fault_is_listed_once_with_what_the_upgrade_does_to_it() {
    let critical = json!({ "aliases": ["CVE-1"], "severity": [{ "type": "CVSS_V3", "score": "CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H" }] });
    let sandbox = sandbox(&[
        advisory("A-1", &[("introduced", "1.1.0")], &critical),
        advisory(
            "B-1",
            &[("introduced", "1.0.10")],
            &json!({ "aliases": ["CVE-1"] }),
        ),
        advisory(
            "C-1",
            &[("fixed", "1.1.0"), ("introduced", "0")],
            &Value::Null,
        ),
        advisory(
            "D-1",
            &[("introduced", "1.0.0-rc.1"), ("last_affected", "1.1.0")],
            &Value::Null,
        ),
        advisory(
            "E-1",
            &[("introduced", "0")],
            &json!({ "withdrawn": "2025-01-01T00:00:00Z" }),
        ),
        advisory(
            "F-1",
            &[
                ("introduced", "0"),
                ("fixed", "0.9.0"),
                ("introduced", "1.10.0"),
            ],
            &Value::Null,
        ),
    ]);
    for _ in ["read", "from the cache"] {
        let package = sandbox.json(&format!("{SIDES} --advisories=all.zip"));
        let all = package["vulnerabilities"].as_array().unwrap().iter();
        let rows =
            Vec::from_iter(all.map(|it| {
                format!("{} {} {}", it["id"], it["state"], it["severity"]).replace('"', "")
            }));
        assert_eq!(
            rows,
            ["A-1 introduced critical", "D-1 open null", "C-1 fixed null"]
        );
        assert_eq!(findings_of(&package), ["high vulnerability"]);
        assert_eq!(package["attention"][0]["kind"], "vulnerability");
    }
    sandbox
        .run(&format!("{SIDES} --advisories=all.zip"))
        .ok()
        .prints(&["fixes       C-1", "2025-03-04"]);
}

#[test]
fn an_approval_does_not_accept_a_later_advisory() {
    let sandbox = sandbox(&[brought_in("A-1")]);
    let run = |flags: &str| {
        sandbox.run(&format!(
            "{SIDES} --advisories=all.zip --approvals a.toml {flags}"
        ))
    };
    run("--approve known").ok();
    run("--fail-on medium --require-approval=attention").ok();
    sandbox.write("all.zip", database(&[brought_in("A-1"), brought_in("B-1")]));
    run("--fail-on medium").exits(1);
    run("--require-approval=attention").exits(1);
}

#[test]
fn a_malicious_release_is_named_even_if_it_was_withdrawn() {
    let sandbox = sandbox(&[brought_in("MAL-1")]);
    sandbox.write("none", "");
    sandbox.write("package-lock.json", json!({ "lockfileVersion": 3, "packages": { "node_modules/demo": { "version": "1.1.0" } } }).to_string());
    let ran =
        sandbox.run("--lock none package-lock.json --offline --advisories=all.zip --attention");
    ran.exits(2).prints(&["Known to be malicious (1)", "MAL-1"]);
}

#[test]
fn a_gate_fails_on_a_database_that_is_damaged_or_for_another_ecosystem() {
    let other = brought_in("A-1").1.replace("npm", "PyPI");
    for text in ["{", &other] {
        let sandbox = sandbox(&[("A-1.json".to_owned(), text.to_owned())]);
        let run = |flags: &str| sandbox.run(&format!("{SIDES} --advisories=all.zip {flags}"));
        run("--stat").ok().prints(&["Not checked"]);
        run("--fail-on high").exits(2);
    }
}

#[test]
fn the_whole_database_is_downloaded_once_a_day_and_no_name_is_sent() {
    let server = Registry::start();
    server.put("/osv/ecosystems.txt", "PyPI\nnpm\n");
    server.put("/osv/npm/all.zip", database(&[brought_in("A-1")]));
    let sandbox = sandbox(&[]);
    let run = |flags: &str| {
        sandbox.run(&format!(
            "{SIDES} --advisories={}/osv --fail-on high {flags}",
            server.address
        ))
    };
    run("--offline").exits(2);
    run("--stat").ok().prints(&["A-1"]);
    run("--stat").ok().prints(&["A-1"]);
    let paths = Vec::from_iter(server.take_requests().into_iter().map(|(path, _)| path));
    assert_eq!(paths, ["/osv/ecosystems.txt", "/osv/npm/all.zip"]);

    sandbox
        .shell(r#"find "$XDG_CACHE_HOME" -name all.zip -exec touch -t 202001010000 {} +"#)
        .ok();
    server.put("/osv/npm/all.zip", "damaged");
    run("--stat")
        .ok()
        .prints(&["A-1", "could not be refreshed"]);
    server.put("/osv/npm/all.zip", database(&[brought_in("B-1")]));
    run("--offline").ok().prints(&["A-1"]);
    run("--stat").ok().prints(&["B-1"]);
}

#[test]
fn a_change_cannot_turn_off_what_its_base_asks_for() {
    let registry = Registry::start();
    registry.publish_npm(
        "demo",
        "1.1.0",
        "latest",
        npm_tarball("demo", "1.1.0", "", &[]),
    );
    let sandbox = registry.sandbox();
    let lock = |packages: Value| {
        sandbox.write(
            "work/package-lock.json",
            json!({ "lockfileVersion": 3, "packages": packages }).to_string(),
        );
    };
    lock(json!({}));
    sandbox.write("work/bumpdiff.toml", "min-age = 99999\n");
    sandbox.shell("cd work; git init -q; git add .; git -c user.name=Ada -c user.email=ada@example.invalid commit -qm base").ok();
    lock(json!({ "node_modules/demo": { "version": "1.1.0" } }));
    sandbox.write("work/bumpdiff.toml", "min-age = 0\n");
    let gate = "work/package-lock.json --base HEAD --fail-on medium";
    sandbox.run(gate).exits(1).prints(&["too-new"]);
    sandbox.write("work/bumpdiff.toml", "advisories = 'own.zip'\n");
    sandbox.run(gate).fails_with(&["bumpdiff.toml, line 1"]);
}
