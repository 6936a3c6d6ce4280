use super::SYNTAX;
use crate::base::path::EntryPath;
use crate::code::program::{Program, Unparsed};

fn parse(text: &str) -> Result<Program, Unparsed> {
    (SYNTAX.program)(text, &EntryPath::new(b"src/a.rs"))
}

/// Those in a function's body.
fn uses(body: &str) -> String {
    parse(&format!("fn main() {{ {body} }}"))
        .unwrap()
        .described_uses()
}

fn assert_uses(expected: &str, samples: &[&str]) {
    let found = samples.iter().map(|sample| (sample, uses(sample)));
    let wrong: Vec<_> = found.filter(|(_, found)| found != expected).collect();
    assert!(wrong.is_empty(), "expected {expected:?}: {wrong:#?}");
}

#[test]
fn a_name_is_followed_through_imports_and_bindings() {
    assert_uses(
        "Process std::process::Command::new",
        &[
            "::std::process::Command::new(a).arg(b).status()?;",
            "C::new(a); use std::{fs, process::{Child, Command as C}};",
            "use std::{io::{Read}, process::{self, Stdio}}; let process = 1; process::Command::new(a);",
            "use std::process::{self as p}; p::r#Command::new(a);",
            "use std::process::*; Command::new(a);",
            "extern crate std as s; s::process::Command::new(a);",
            "type C = std::process::Command; <C>::new(a);",
            "let start = std::process::Command::new; { let start = 1; } start(a);",
            "if let Some(start) = Some(std::process::Command::new) { start(a); }",
            "const _: () = { impl A { fn f() { || std::process::Command::new(a); } } };",
            "let async = try!(std::process::Command::new(gen).status());",
            "#[cfg(not(test))] fn f() { std::process::Command::new(a); }",
        ],
    );
}

#[test]
fn macros_hide_nothing() {
    assert_uses(
        "Process std::process::Command::new",
        &[
            "println!(\"{:?}\", vec![std::process::Command::new(a).output()]);",
            "macro_rules! m { ($a:expr) => {{ use std::process::Command; Command::new($a) }} }",
            "cfg_if! { if #[cfg(unix)] { use std::{fs, process::Command}; } } Command::new(a);",
            "m! { let start = ::std::process::Command::new; start(a) }",
        ],
    );
}

#[test]
fn a_client_is_followed() {
    assert_uses(
        "Network reqwest::Client::post",
        &[
            "let c = reqwest::blocking::Client::new(); c.clone().post(u).send().unwrap();",
            "use reqwest::{self, Client}; Client::builder().timeout(t).build()?.post(u).send().await?;",
            "fn f(c: &Option<Arc<reqwest::Client>>) { c.as_ref().unwrap().post(u); }",
            "struct A { c: reqwest::Client } impl A { fn f(&self) { assert!(self.c.post(u)); } }",
            "static C: LazyLock<reqwest::Client> = make(); C.post(u);",
            "fn make() -> Result<reqwest::Client> { todo!() } match make() { Ok(c) => c.post(u) }",
        ],
    );
}

#[test]
fn a_download_is_followed_to_a_command() {
    assert_uses(
        "Network ureq::get, Process std::process::Command::new < ureq::get",
        &[
            "let a = ureq::get(u).call()?.into_string()?; std::process::Command::new(format!(\"./{a}\"));",
            "let mut a = String::new(); ureq::get(u).call()?.read_to_string(&mut a); std::process::Command::new(&a);",
        ],
    );
}

#[test]
fn an_interpreter_runs_what_its_builder_is_given() {
    let decoded = "let a = base64::decode(b)?;";
    for (code, expected) in [
        (
            "Command::new(\"sh\").arg(\"-c\").arg(a);",
            "arg < base64::decode",
        ),
        (
            "let mut c = Command::new(\"/bin/bash\"); c.stdin(d).args([\"-c\", &a]);",
            "args < base64::decode",
        ),
        (
            "tokio::process::Command::new(\"cmd.exe\").arg(a);",
            "arg < base64::decode",
        ),
        ("Command::new(\"git\").arg(a);", "Command::new"),
        (
            "Command::new(\"sh\").env(\"A\", a).arg(\"x.sh\");",
            "Command::new",
        ),
    ] {
        let found = uses(&format!("{decoded} {code}"));
        assert!(found.ends_with(expected), "{code}: {found}");
    }
}

#[test]
fn an_included_file_may_be_an_expression() {
    assert_eq!(parse("a b").unwrap_err(), Unparsed::Invalid);
    assert_eq!(
        parse("// A table.\nunsafe { f() }\n")
            .unwrap()
            .described_uses(),
        "Unsafe unsafe block"
    );
}

#[test]
fn each_sign_is_seen() {
    for (expected, sample) in [
        (
            "Secret std::env::var[API_TOKEN]",
            "const KEY: &str = \"API_TOKEN\"; std::env::var(KEY);",
        ),
        ("Variable option_env![HOME]", "option_env!(\"HOME\");"),
        (
            "Environment std::env::vars",
            "use std::env; for (k, v) in env::vars() {}",
        ),
        (
            "Files std::fs::OpenOptions::write",
            "std::fs::File::options().read(true).write(true).open(p);",
        ),
        (
            "Decode base64::Engine::decode",
            "use base64::prelude::*; BASE64_STANDARD.decode(a);",
        ),
        (
            "Unsafe unsafe fn, Unsafe unsafe block",
            "unsafe fn f() { m!(unsafe { a }) }",
        ),
        ("Unsafe unsafe impl", "unsafe impl Send for A {}"),
        (
            "Native #[link], Native extern block",
            "#[link(name = \"marker\")] unsafe extern \"C\" { fn f(); }",
        ),
        ("Native asm!", "core::arch::asm!(\"nop\");"),
        (
            "Native libloading::Library::new",
            "libloading::Library::new(p);",
        ),
    ] {
        assert_eq!(uses(sample), expected);
    }
}

#[test]
fn near_misses_are_no_uses() {
    assert_uses(
        "",
        &[
            "use clap::Command; Command::new(a);",
            "use crate::fs; fs::write(a, b);",
            "use std::env::var; let var = |a| a; var(b);",
            "\"std::process::Command::new(a)\"; /* unsafe {} */ stringify!(env!(\"A\"));",
            "#[cfg(test)] mod tests { fn f() { unsafe {} } } #[test] fn f() { std::env::vars(); }",
            "#[cfg(all(test, unix))] unsafe fn f() {}",
            "std::fs::File::open(p); std::fs::OpenOptions::new().read(true).open(p); reqwest::Client::new();",
            "type F = unsafe extern \"C\" fn(); m!(unsafe fn(u8));",
        ],
    );
}

#[test]
fn what_only_the_lexer_rejects_is_read() {
    assert!(parse("fn f() { quote! { impl#generics A } }").is_ok());
    assert!(parse("const A: &str = \"a \\\r\n b\";\r\n").is_ok());
}
