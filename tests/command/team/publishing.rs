use super::*;

#[test]
fn lost_provenance_and_a_new_publisher_are_findings_by_name_and_in_a_lockfile() {
    for arguments in ["npm:tool 1.0.0 2.0.0", "--lock --file tool"] {
        let project = Project::new();
        project.registry.change_json("/npm/tool", |page| {
            page["time"] =
                json!({ "1.0.0": "2020-01-02T03:04:05.000Z", "2.0.0": "2021-02-03T00:00:00.000Z" });
            page["versions"]["1.0.0"]["_npmUser"] =
                json!({ "name": "ci", "email": "ci@example.invalid" });
            page["versions"]["1.0.0"]["dist"]["attestations"] = json!({ "provenance": {} });
            page["versions"]["2.0.0"]["_npmUser"] = json!({ "name": "eve" });
        });
        assert_eq!(
            project.sandbox.findings(arguments),
            ["medium provenance-lost", "low new-publisher"]
        );
        project
            .sandbox
            .run(arguments)
            .prints(&[
                "1.0.0 published 2020-01-02 by ci, with provenance",
                "2.0.0 published 2021-02-03 by eve\n",
            ])
            .omits(&[" ago"]);
    }
}

#[test]
fn lost_trusted_publishing_is_a_finding_by_name_and_in_a_lockfile() {
    for arguments in ["npm:tool 1.0.0 2.0.0", "--lock --file tool"] {
        let project = Project::new();
        project.registry.change_json("/npm/tool", |page| {
            page["versions"]["1.0.0"]["_npmUser"] = json!({ "name": "ci", "email": "ci@example.invalid", "trustedPublisher": { "id": "github" } });
        });
        assert_eq!(
            project.sandbox.findings(arguments),
            ["medium provenance-lost"],
            "{arguments}"
        );
    }
}

#[test]
fn a_python_index_tells_dates_and_provenance() {
    let registry = Registry::start();
    for version in ["1.0", "2.0"] {
        registry.publish_python(
            "x",
            &format!("x-{version}-py3-none-any.whl"),
            wheel("x", version, &[]),
            false,
        );
    }
    registry.change_json("/simple/x/", |page| {
        page["files"][0]["upload-time"] = "2020-01-02T03:04:05Z".into();
        page["files"][0]["provenance"] = "/provenance".into();
    });
    registry.put("/provenance", json!({ "attestation_bundles": [{ "publisher": { "kind": "GitHub", "repository": "a/x" } }] }).to_string());
    let sandbox = registry.sandbox();
    for flags in ["", "--offline"] {
        sandbox
            .run(&format!("pypi:x 1.0 2.0 {flags}"))
            .ok()
            .prints(&[
                "1.0 published 2020-01-02 by GitHub a/x, with provenance",
                "medium  provenance-lost",
            ]);
    }
}
