//! Readable views of minified code, source maps, inner archives and binaries.

mod binaries;
mod inner_archives;
mod interface;

use serde_json::json;

use crate::support::*;

fn readable(name: &str, old: &str, new: &str) -> Ran {
    Sandbox::with(&[(name, old)], &[(name, new)])
        .run("old new --readable")
        .ok()
}

#[test]
fn a_view_is_printed_only_when_it_is_asked_for() {
    let sandbox = Sandbox::with(
        &[("a.min.js", "f(function(a,b){g(b);return a>b})")],
        &[("a.min.js", "f(function(b,c){g(c);return b>=c})")],
    );
    sandbox
        .run("old new")
        .prints(&["-f(function(a,b){g(b)"])
        .omits(&["formatted"]);
    sandbox.run("old new --readable").prints(&[
        "a.min.js CHANGED [formatted]",
        "   g(c);\n-  return b > c\n+  return b >= c\n",
    ]);
    assert_eq!(sandbox.json("old new")["files"][0]["view"], "raw");
    let file = &sandbox.json("old new --readable")["files"][0];
    assert_eq!(
        [&file["view"], &file["kind"], &file["hunks"][0]["new_lines"]],
        [&json!("formatted"), &json!("minified"), &json!(4)]
    );
    sandbox
        .run("old new --readable --format patch")
        .fails_with(&["--readable cannot be used"]);
}

#[test]
fn a_view_without_changes_says_why_and_one_that_fails_is_raw() {
    readable("a.min.js", "f(a=>a)", "f(b => b)")
        .prints(&["+0 -0", "only local names and layout changed"]);
    readable("a.min.js", "f(a=>a)", "f(b=>")
        .prints(&["shown raw, because it does not parse", "+f(b=>"]);
    readable("a.json", "[1,2]", "[1,2")
        .prints(&["shown raw, because it is not valid JSON", "+[1,2"]);
}

#[test]
fn styles_and_json_have_a_line_for_each_value() {
    readable("a.min.css", "a{b:c;d:e}", "a{b:c;d:f}").prints(&["   b:c;\n-  d:e\n+  d:f\n"]);
    readable("a.json", r#"{"a":1,"b":2}"#, r#"{"a":1,"b":2,"a":3}"#).prints(&["+  \"a\": 3\n"]);
}

#[test]
fn a_margin_is_no_change_but_white_space_that_counts_is() {
    readable("a.min.js", "a();b();c()", "if(x){a();b();c()}").prints(&["a.min.js +2 -0"]);
    readable("a.min.js", "f(`a\nb`)", "f(`a\n  b`)").prints(&["a.min.js +1 -1"]);
    readable("a.min.css", r".\31 a{b:c}", r".\31  a{b:c}").prints(&["a.min.css +1 -1"]);
}

#[test]
fn a_source_map_shows_the_sources_that_the_package_lacks() {
    let map = |hidden: &str, mappings: &str| {
        json!({"version": 3, "sources": ["../a.js", "b.js"], "sourcesContent": ["shipped();\n", hidden], "mappings": mappings}).to_string()
    };
    let shipped = ("src/a.js", "shipped();\n");
    Sandbox::with(
        &[shipped, ("a.js.map", &map("one();\ntwo();\n", "A,B"))],
        &[shipped, ("a.js.map", &map("one();\nthree();\n", "A,C"))],
    )
    .run("old new --readable")
    .prints(&[
        "[sources]",
        "-// 2 mappings",
        "+// 2 mappings",
        "../a.js: the same as the package's src/a.js",
        "-two();\n+three();",
    ])
    .omits(&["shipped()"]);
}

#[test]
fn folding_works_on_the_view_and_spares_the_line_of_a_finding() {
    let bundle = |method: &str, last: &str| {
        let calls: String = (0..6)
            .map(|number| format!("a.{method}({number});keep{number}();"))
            .collect();
        format!("f(function(a){{{calls}a.{method}({last})}})")
    };
    Sandbox::with(
        &[("a.min.js", &bundle("older", "1"))],
        &[("a.min.js", &bundle("newer", "eval(atob(a))"))],
    )
    .run("old new --readable --fold")
    .prints(&["older → newer", "+  a.newer(eval(atob(a)))"])
    .omits(&["+  a.newer(3)"]);
}
