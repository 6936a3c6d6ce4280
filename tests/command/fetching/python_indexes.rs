//! Which of several Python indexes is asked, and with what login.

use crate::support::registry::{Registry, Reply, clear_python_settings};
use crate::support::*;

/// Each index is a folder of the server, and has one wheel that names it.
fn indexes(wheels: &[(&str, &str)]) -> (Registry, Sandbox) {
    let registry = Registry::start();
    for (index, version) in wheels {
        let name = format!("demo-{version}-py3-none-any.whl");
        let code = format!("from_{index}\n");
        let version = version.split('-').next().unwrap();
        registry.put(
            &format!("/{index}/demo/"),
            format!("<a href='{name}'>{name}</a>"),
        );
        registry.put(
            &format!("/{index}/demo/{name}"),
            wheel("demo", version, &[("a.py", &code)]),
        );
    }
    let mut sandbox = Sandbox::new();
    clear_python_settings(&mut sandbox);
    (registry, sandbox)
}

fn pages_asked(registry: &Registry) -> String {
    let requests = registry.take_requests();
    let indexes: Vec<&str> = requests
        .iter()
        .filter_map(|(path, _)| path[1..].strip_suffix("/demo/"))
        .collect();
    indexes.join(" ")
}

#[test]
fn pip_chooses_among_the_files_of_all_its_indexes() {
    let (registry, sandbox) = indexes(&[("main", "1.0"), ("extra", "1.0-1")]);
    let at = &registry.address;
    registry.script("/closed/demo/", &[Reply::Status(403)]);
    sandbox.write(
        "config/pip/pip.conf",
        format!("[global]\nIndex_URL: {at}/main\nextra-index-url =\n  {at}/closed\n  # a comment\n  {at}/extra\n  {at}/empty\n[download]\nindex-url = {at}/no\n"),
    );
    sandbox.run("pypi:demo").ok().prints(&["+from_extra"]);
    assert_eq!(pages_asked(&registry), "main closed extra empty");
    registry.script("/extra/demo/", &[Reply::Cut(Vec::new())]);
    sandbox.run("pypi:demo").fails_with(&["broke off"]);
}

#[test]
fn an_existing_pip_config_file_turns_the_users_own_off() {
    let (registry, mut sandbox) = indexes(&[("own", "1.0"), ("chosen", "1.0")]);
    let at = &registry.address;
    sandbox.write(
        "config/pip/pip.conf",
        format!("[install]\nindex-url = {at}/own"),
    );
    sandbox.set("PIP_CONFIG_FILE", sandbox.path("chosen.conf"));
    sandbox.run("pypi:demo").ok().prints(&["+from_own"]);
    sandbox.write("chosen.conf", format!("[global]\nindex-url = {at}/chosen"));
    sandbox.run("pypi:demo").ok().prints(&["+from_chosen"]);
}

#[test]
fn uv_takes_the_first_index_that_has_the_package() {
    let (registry, mut sandbox) =
        indexes(&[("default", "2.0"), ("second", "1.0"), ("explicit", "3.0")]);
    let at = &registry.address;
    let tables = [
        ("default", "default = true"),
        ("explicit", "explicit = true"),
        ("first", ""),
        ("hidden", "name = 'corp'"),
        ("second", ""),
    ];
    sandbox.write(
        "config/uv/uv.toml",
        tables
            .map(|(index, more)| format!("[[index]]\nurl = '{at}/{index}'\n{more}\n"))
            .concat(),
    );
    sandbox.set("UV_INDEX", format!("{at}/a corp={at}/b"));
    sandbox.set("UV_EXTRA_INDEX_URL", format!("{at}/c"));
    sandbox.run("pypi:demo").ok().prints(&["+from_second"]);
    assert_eq!(pages_asked(&registry), "a b c first second");
    sandbox.set("UV_INDEX_STRATEGY", "unsafe-best-match");
    sandbox
        .run("pypi:demo")
        .ok()
        .prints(&["-from_second", "+from_default"]);
    registry.script("/a/demo/", &[Reply::Status(401)]);
    sandbox
        .run("pypi:demo")
        .fails_with(&["refused the credentials"]);
}

#[test]
fn a_lockfile_chooses_only_among_the_configured_indexes() {
    let (registry, mut sandbox) = indexes(&[("default", "1.0"), ("corp", "1.0")]);
    let at = &registry.address;
    sandbox.set("UV_DEFAULT_INDEX", format!("{at}/default"));
    let head = "version = 1\nrequires-python = \">=3.8\"\n";
    let entry = |name: &str, source: &str| {
        format!("[[package]]\nname = \"{name}\"\nversion = \"1.0\"\nsource = {{ {source} }}\n")
    };
    let old = format!("{head}{}", entry("app", "virtual = \".\""));
    sandbox.write("old/uv.lock", &old);
    sandbox.write(
        "new/uv.lock",
        old + &entry("demo", &format!("registry = \"{at}/corp/\"")),
    );
    let review = "--lock old/uv.lock new/uv.lock";
    sandbox.run(review).omits(&["from_corp"]);
    assert!(!pages_asked(&registry).contains("corp"));
    sandbox.write(
        "config/uv/uv.toml",
        format!("[[index]]\nname = 'corp'\nurl = '{at}/corp'\nexplicit = true"),
    );
    sandbox.run(review).prints(&["+from_corp"]);
}

#[test]
fn logins_come_from_netrc_or_uvs_variables() {
    let (registry, mut sandbox) = indexes(&[("main", "1.0")]);
    sandbox.set(
        "UV_DEFAULT_INDEX",
        format!("my-corp={}/main", registry.address),
    );
    sandbox.set("NETRC", sandbox.path("netrc"));
    let others = "\n# all the others\ndefault login \"a b\" password \"c\\\"d\" # see above\n";
    for (netrc, login) in [
        (others.to_owned(), "a b:c\"d"),
        (
            format!("machine 127.0.0.1 login me password p#1\n{others}"),
            "me:p#1",
        ),
    ] {
        sandbox.write("netrc", netrc);
        sandbox.run("pypi:demo").ok();
        assert_eq!(registry.last_login().unwrap(), login);
    }
    sandbox.set("UV_INDEX_MY_CORP_USERNAME", "you");
    sandbox.set("UV_INDEX_MY_CORP_PASSWORD", "a/%41@");
    sandbox.run("pypi:demo").ok();
    assert_eq!(registry.last_login().unwrap(), "you:a/%41@");
}

#[test]
fn an_index_that_is_no_address_does_not_show_its_password() {
    let (_, mut sandbox) = indexes(&[]);
    for address in [
        "https://me:hunter2/x@example.invalid/",
        "me:hunter2@example.invalid",
        "ftp://example.invalid/hunter2/",
    ] {
        sandbox.set("PIP_INDEX_URL", address);
        sandbox
            .run("pypi:demo")
            .fails_with(&["example.invalid"])
            .omits(&["hunter2"]);
    }
}

#[test]
fn a_page_is_read_as_installers_read_it() {
    let (registry, mut sandbox) = indexes(&[("main", "1.0+cpu")]);
    sandbox.set("PIP_INDEX_URL", format!("{}/other", registry.address));
    registry.put(
        "/other/demo/",
        "<a href='demo-1.0&#43;cpu-py3-none-any.whl'>demo-0.1.tar.gz</a><a href='else-9-py3-none-any.whl'></a><BASE href='../../main/demo/'>",
    );
    sandbox
        .run("pypi:demo")
        .ok()
        .prints(&["(nothing) → 1.0+cpu", "+from_main"]);
}
