use super::*;

#[test]
fn what_needs_attention_stands_before_anything_collapsed() {
    let project = Project::new();
    for flags in ["--stat", ""] {
        let out = project.run(&format!("--format markdown {flags}")).ok().out;
        let order = [
            "### Runs code at install",
            "install-hook",
            "| `web`",
            "<details>",
            "licence-change",
        ]
        .map(|part| out.find(part).expect(part));
        assert!(order.is_sorted(), "{out}");
    }
}

#[test]
fn a_long_report_fits_a_comment_and_counts_the_rest() {
    let sandbox = Sandbox::with(&[], &[]);
    let names: Vec<String> = (0..3000)
        .map(|number| format!("a-name-of-some-length-{number}"))
        .collect();
    sandbox.write(
        "new.zip",
        zip(&Vec::from_iter(
            names.iter().map(|name| (name.as_str(), "x\n")),
        )),
    );
    sandbox.write("none.txt", "");
    sandbox.write(
        "many.txt",
        names
            .iter()
            .map(|name| format!("{name} @ git+https://example.invalid/{name}\n"))
            .collect::<String>(),
    );
    for (arguments, noun) in [
        ("old new.zip", "files"),
        ("--lock none.txt many.txt", "packages"),
    ] {
        let out = sandbox
            .run(&format!("{arguments} --format markdown"))
            .ok()
            .out;
        assert!(out.len() <= 65_536);
        assert_eq!(
            out.matches("<details>").count(),
            out.matches("</details>").count()
        );
        let (listed, _) = out.split_once(&format!(" more {noun} left out")).unwrap();
        let left_out: usize = listed
            .rsplit("**")
            .next()
            .unwrap()
            .replace(',', "")
            .parse()
            .unwrap();
        assert_eq!(listed.matches("\n- ").count() + left_out, names.len());
    }
}

#[test]
fn the_page_of_a_lockfile_has_the_table_the_approvals_and_no_local_path() {
    let project = Project::new();
    project.lock("2.0.0", |packages| {
        packages["node_modules/local"] = json!({ "version": "1.0.0", "resolved": "file:/home/ada/secret/local.tgz" });
        packages["node_modules/private"] = json!({ "version": "1.0.0", "resolved": "git+https://ada:hunter2@example.invalid/a.git#0123abc" });
    });
    project.run("--approve fine --file deep").ok();
    for flags in ["", "--stat"] {
        let page = project
            .run(&format!("--format html {flags}"))
            .ok()
            .prints(&["Packages changed (9)", "approved by Ada", "Each variant"])
            .omits(&["/home/ada", "secret/", "hunter2"])
            .out;
        assert_eq!(
            page.matches("<article").count(),
            if flags.is_empty() { 8 } else { 1 }
        );
        crate::page::assert_links_lead_somewhere(&page);
    }
}
