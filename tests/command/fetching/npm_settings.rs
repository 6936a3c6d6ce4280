use serde_json::json;

use super::stocked;

#[test]
fn settings_for_installing_and_publishing_do_not_change_a_review() {
    let registry = stocked();
    registry.change_json("/npm/demo", |page| {
        page["time"] = json!({ "1.2.0": "2020-01-01T00:00:00Z", "1.10.0": "2999-01-01T00:00:00Z" });
    });
    for (name, value) in [("before", "2021-01-01"), ("min_release_age", "7")] {
        let mut sandbox = registry.sandbox();
        for (name, value) in [
            (name, value),
            ("tag", "absent"),
            ("dry_run", "true"),
            ("pack_destination", "absent"),
        ] {
            sandbox.set(&format!("npm_config_{name}"), value);
        }
        sandbox
            .run("npm:demo")
            .ok()
            .prints(&["1.2.0 → 1.10.0", "+// this is 1.10.0"]);
    }
}
