//! What needs attention, what is routine, and the gate that asks only for the first.

use super::*;

const APPROVALS: &str = "--approvals approvals.toml";
const SPAWN: &str = "exports.a = 1\n\n\nrequire('child_process').exec('marker')\n";

/// Each package is named for what its release 1.1.0 does.
struct Upgrade {
    registry: Registry,
    sandbox: Sandbox,
}

impl Upgrade {
    fn new() -> Self {
        let registry = Registry::start();
        let floor = |node: u32| format!(r#", "engines": {{"node": ">={node}"}}"#);
        let bundles = [
            ("index.js", SPAWN),
            ("dist/a.js", SPAWN),
            ("dist/b.js", SPAWN),
        ];
        let releases: [(&str, &str, Files); 7] = [
            ("hooked", HOOK, &[("index.js", "exports.a = 1\n")]),
            ("drops", "", &[("index.js", "exports.b = 1\n")]),
            ("spawns", "", &bundles),
            ("young", "", &[("index.js", "exports.a = 2\n")]),
            ("plain", "", &[("index.js", "exports.a = 'quiet'\n")]),
            ("floor-a", &floor(18), &[("index.js", "exports.a = 1\n")]),
            ("floor-b", &floor(20), &[("index.js", "exports.a = 1\n")]),
        ];
        for (name, fields, files) in releases {
            let old = npm_tarball(name, "1.0.0", "", &[("index.js", "exports.a = 1\n")]);
            registry.publish_npm(name, "1.0.0", "latest", old);
            registry.publish_npm(
                name,
                "1.1.0",
                "latest",
                npm_tarball(name, "1.1.0", fields, files),
            );
        }
        let upgrade = Upgrade {
            sandbox: registry.sandbox(),
            registry,
        };
        upgrade.date("young", Some(47));
        upgrade.lock("old", "1.0.0");
        upgrade.lock("new", "1.1.0");
        upgrade.sandbox.write("new/app.js", "require('drops').a\n");
        upgrade
            .sandbox
            .write("new/package.json", r#"{"engines": {"node": ">=16"}}"#);
        upgrade
    }

    fn date(&self, name: &str, hours_ago: Option<i64>) {
        let time =
            hours_ago.map(|it| jiff::Timestamp::now() - jiff::SignedDuration::from_hours(it));
        self.registry.change_json(&format!("/npm/{name}"), |page| {
            page["time"]["1.1.0"] = json!(time);
        });
    }

    fn lock(&self, folder: &str, version: &str) {
        let direct = ["hooked", "drops", "spawns", "young", "plain"];
        let mut packages =
            json!({ "": { "dependencies": Value::from_iter(direct.map(|it| (it, "*"))) } });
        for name in direct.into_iter().chain(["floor-a", "floor-b"]) {
            let hash = integrity(&self.registry.body(&format!("/npm/{name}/-/{version}.tgz")));
            packages[format!("node_modules/{name}")] =
                json!({ "version": version, "integrity": hash });
        }
        let lockfile = json!({ "lockfileVersion": 3, "packages": packages });
        self.sandbox
            .write(&format!("{folder}/{LOCK}"), lockfile.to_string());
    }

    fn arguments(flags: &str) -> String {
        format!("--lock old/{LOCK} new/{LOCK} {flags}")
    }

    fn run(&self, flags: &str) -> Ran {
        self.sandbox.run(Upgrade::arguments(flags).trim_end())
    }

    /// `name: kind kind`, in the order of the queue.
    fn queue(&self) -> Vec<String> {
        let row = |package: &Value| {
            let reasons = package["attention"].as_array().unwrap().iter();
            let kinds = Vec::from_iter(reasons.map(|it| it["kind"].as_str().unwrap()));
            format!(
                "{}: {}",
                package["new"]["name"].as_str().unwrap(),
                kinds.join(" ")
            )
        };
        self.run("--attention --format json")
            .ok()
            .packages()
            .iter()
            .map(row)
            .collect()
    }

    fn manners(&self) -> Vec<String> {
        let packages = self
            .run(&format!("--stat --format json {APPROVALS}"))
            .ok()
            .packages();
        let row = |it: &Value| {
            format!("{} {}", it["new"]["name"], it["approval"]["how"]).replace('"', "")
        };
        let mut rows: Vec<String> = packages.iter().map(row).collect();
        rows.sort();
        rows
    }
}

#[test]
fn the_queue_has_each_reason_in_the_order_of_what_is_at_stake() {
    assert_eq!(
        Upgrade::new().queue(),
        [
            "hooked: install",
            "drops: impact",
            "floor-a: impact",
            "floor-b: impact",
            "spawns: capability",
            "young: age"
        ]
    );
}

#[test]
fn the_printed_queue_has_the_code_once_and_nothing_routine() {
    let upgrade = Upgrade::new();
    let parts = [
        "6 need attention · 1 routine",
        "2 indirect packages need node 18 to 20",
        "breaks app.js:1",
        "the same at dist/b.js:4, index.js:4",
        "> 4 +require('child_process').exec('marker')",
    ];
    for format in ["plain", "markdown"] {
        let ran = upgrade.run(&format!("--attention --format {format}")).ok();
        let ran = ran.prints(&parts).omits(&["quiet"]);
        assert_eq!(ran.out.matches("marker").count(), 1);
    }
    let one = |name: &str| {
        upgrade
            .sandbox
            .run(&format!("npm:{name} 1.0.0 1.1.0 --attention"))
    };
    one("spawns")
        .ok()
        .prints(&["Needs attention in 1 place", "marker"]);
    one("plain").ok().prints(&["your code was not checked"]);
}

#[test]
fn a_gate_on_attention_asks_only_for_the_queue() {
    let upgrade = Upgrade::new();
    let gate = format!("--require-approval=attention --stat {APPROVALS}");
    for name in ["hooked", "drops", "floor-a", "floor-b", "spawns", "young"] {
        upgrade.run(&gate).exits(1);
        upgrade
            .run(&format!("--file {name} --approve read {APPROVALS}"))
            .ok();
    }
    upgrade
        .run(&gate)
        .ok()
        .prints(&["postinstall: node a.js", "child_process.exec"]);
    upgrade
        .run(&format!("--require-approval {APPROVALS}"))
        .exits(1);
    upgrade
        .run(&format!("--approve rest {APPROVALS}"))
        .ok()
        .prints(&["7 of 7 approved, 1 in bulk"]);
    assert_eq!(upgrade.manners()[3..5], ["hooked named", "plain bulk"]);
}

#[test]
fn an_unknown_date_does_not_pass_as_old() {
    let upgrade = Upgrade::new();
    upgrade.date("plain", None);
    upgrade.date("drops", Some(73));
    let too_new = |name: &str, days: u32| {
        let findings = upgrade
            .sandbox
            .findings(&format!("npm:{name} 1.0.0 1.1.0 --min-age {days}"));
        findings.iter().any(|it| it.contains("medium too-new"))
    };
    assert!(too_new("young", 2) && too_new("plain", 1) && too_new("drops", 4));
    assert!(!too_new("young", 1) && !too_new("drops", 3));
    assert!(upgrade.queue().contains(&"plain: age".to_owned()));
    assert!(upgrade.queue().contains(&"drops: impact".to_owned()));
}

#[test]
fn approvals_of_two_steps_cover_the_whole_way_only_if_the_bytes_meet() {
    let sandbox = Sandbox::new();
    for (file, version, code) in [
        ("a", "1.0.0", "1"),
        ("b", "2.0.0", "2"),
        ("forged", "2.0.0", "0"),
        ("c", "3.0.0", "3"),
    ] {
        sandbox.write(file, npm_tarball("x", version, "", &[("a.js", code)]));
    }
    let approve = |step: &str, file: &str| {
        sandbox
            .run(&format!("{step} --approve read --approvals {file}"))
            .ok()
    };
    let gate = |files: &str| {
        sandbox.run(&format!(
            "./a ./c --require-approval --approvals own.toml{files}"
        ))
    };
    approve("./a ./forged", "own.toml");
    approve("./c ./b", "own.toml");
    approve("./b ./c", "own.toml");
    gate("").exits(1);
    approve("./a ./b", "company.toml");
    gate("").exits(1);
    gate(" --approvals company.toml")
        .ok()
        .prints(&["with 1.0.0 → 2.0.0 by"]);
    gate(" --approvals absent.toml").fails_with(&["absent.toml"]);
}

#[test]
fn changed_compiled_code_is_never_routine() {
    let program = |filler: &str| format!("\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0{filler}");
    let sandbox = Sandbox::with(&[("a.so", &program("old"))], &[("a.so", &program("new"))]);
    assert_eq!(sandbox.json("old new")["attention"][0]["kind"], "unread");
}

#[test]
fn one_pass_through_the_queue_signs_it_off_and_can_be_resumed() {
    let upgrade = Upgrade::new();
    let open = || upgrade.sandbox.open(&Upgrade::arguments(APPROVALS));
    let mut terminal = open();
    terminal
        .sees("5 of 5 decisions left")
        .is_on("hooked")
        .sees("\"postinstall\"");
    terminal
        .press("a")
        .sees("accept the findings: 1 high")
        .press("inert\r");
    terminal
        .is_on("drops")
        .sees("breaks app.js:1")
        .press("n")
        .is_on("2 indirect packages");
    terminal
        .press("n")
        .sees("marker")
        .press("\r")
        .sees("1.1.0")
        .is_on("marker");
    terminal
        .press("\x1b[27u\x1b[27u")
        .sees("4 of 5 decisions left")
        .press("a")
        .is_on("young");
    assert!(terminal.press("q").ends().success());

    let mut terminal = open();
    terminal
        .sees("3 of 5 decisions left")
        .loses("to go")
        .is_on("drops");
    terminal
        .press("aaa")
        .sees("only routine left")
        .is_on("Routine (1)");
    terminal.press("R").sees("✓ approved");
    assert!(terminal.press("q").ends().success());
    assert_eq!(
        upgrade.manners(),
        [
            "drops places",
            "floor-a places",
            "floor-b places",
            "hooked places",
            "plain bulk",
            "spawns opened",
            "young places"
        ]
    );
}

#[test]
fn an_earlier_approval_does_not_end_a_cooldown() {
    let upgrade = Upgrade::new();
    upgrade.run(&format!("--approve all {APPROVALS}")).ok();
    let gate = format!("--require-approval=attention {APPROVALS}");
    upgrade.run(&gate).ok();
    upgrade.run(&format!("{gate} --min-age 7")).exits(1);
}

#[test]
fn code_that_is_compiled_on_any_module_or_carried_as_webassembly_needs_attention() {
    let kinds = |old: &str, new: &str| {
        let package = Sandbox::with(&[("a.js", old)], &[("a.js", new)]).json("old new");
        let reasons = package["attention"].as_array().unwrap().iter();
        Vec::from_iter(reasons.map(|it| it["kind"].as_str().unwrap().to_owned()))
    };
    assert_eq!(
        kinds("", "exports.a = (m, code) => m._compile(code)"),
        ["capability"]
    );
    let module = |rest: &str| format!("exports.bytes = 'AGFzbQEAAAAB{rest}'");
    assert_eq!(kinds(&module("AA"), &module("BB")), ["unread"]);
    assert!(kinds(&module("AA"), &(module("AA") + ";")).is_empty());
}

#[test]
fn a_floor_is_met_where_the_lockfile_installs_it_only_for_newer_pythons() {
    let registry = Registry::start();
    let archive = wheel_with("demo", "2", "Requires-Python: >=3.10\n", &[("demo.py", "")]);
    registry.publish_python("demo", "demo-2-py3-none-any.whl", archive, false);
    let sandbox = registry.sandbox();
    sandbox.write("none", "");
    sandbox.write("pyproject.toml", "project.requires-python = '>=3.9'");
    let impact = |marker: &str| {
        sandbox.write("requirements.txt", format!("demo==2{marker}\n"));
        sandbox.json("--lock none requirements.txt")["impact"].clone()
    };
    assert_eq!(impact(""), "breaks");
    assert_eq!(impact(" ; python_version >= '3.10'"), "not-imported");
}

#[test]
fn a_page_of_the_queue_has_the_hunks_of_its_packages_alone() {
    let project = Project::new();
    let hunks = |flags: &str| project.run(flags).ok().out.matches("first").count();
    let [queued, all] = ["--format html --attention", "--format html"].map(hunks);
    assert!(hunks("--format html --stat") < queued && queued < all);
}
