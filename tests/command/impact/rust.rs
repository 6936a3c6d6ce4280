use super::Upgrade;

fn library(code: &str) -> Upgrade {
    Upgrade::rust(&[("src/lib.rs", &format!("{code}\n"))])
}

#[test]
fn the_major_changes_that_syntax_shows_are_listed() {
    for (code, expected) in [
        ("pub enum A { B«¦, C» }", "x::A: new variant C"),
        (
            "«¦#[non_exhaustive]» pub struct A { pub b: u8 }",
            "x::A: is now non_exhaustive",
        ),
        ("pub struct A { pub b: u8«¦, c: u8» }", "x::A: new field c"),
        ("pub struct A(pub «u8¦u16»);", "x::A::0: has another type"),
        ("pub enum A { B = «1¦2» }", "x::A::B: discriminant 1 → 2"),
        ("«#[repr(C)]¦» pub struct A;", "x::A: lost repr(C)"),
        (
            "#[repr(C)] pub struct A { «pub b: u8, pub c: u8¦pub c: u8, pub b: u8» }",
            "x::A: its parts are in another order",
        ),
        (
            "pub struct A; «impl Clone for A {}¦»",
            "x::A: no longer implements Clone",
        ),
        (
            "pub struct A«¦<T>»;",
            "x::A: takes another number of generic parameters",
        ),
        (
            "pub trait A { fn b(&self)« {}¦;» }",
            "x::A: b must now be implemented",
        ),
        ("pub trait A«¦: Send» {}", "x::A: now needs Send"),
        (
            "pub trait A { «¦fn b() {}» }",
            "x::A: can no longer be used with dyn",
        ),
        ("pub «const ¦»fn f() {}", "x::f: is no longer const"),
        (
            "pub fn f<T«¦: Send»>(a: T) {}",
            "x::f: a generic type must now have Send",
        ),
        (
            "«¦#[doc(hidden)]» pub fn f() {}",
            "x::f: is now hidden from the documentation",
        ),
        (
            "«¦#[cfg(feature = \"a\")]» pub fn f() {}",
            "x::f: needs the feature a",
        ),
        (
            "macro_rules! gate { ($($i:item)*) => { $(#[cfg(feature = \"a\")] $i)* } } «pub fn f() {}¦gate! { pub fn f() {} }»",
            "x::f: needs the feature a",
        ),
    ] {
        assert_eq!(library(code).breaking(), [expected]);
    }
}

#[test]
fn near_misses_break_nothing() {
    for code in [
        "#[non_exhaustive] pub enum A { B«¦, C» }",
        "pub struct A { b: u8«¦, c: u8» }",
        "macro_rules! m { () => { pub fn f(&self) {} } } pub struct A; impl A { «pub fn f(&self) {}¦m!();» }",
        "«#[macro_export] macro_rules! m { (a) => {} }¦export! { macro_rules! m { (a) => {} } }»",
        "«pub fn f() {}¦made! { pub {const} fn f() {} }»",
        "«¦#[cfg(feature = \"a\")]» pub fn f() {} «¦#[cfg(not(feature = \"a\"))] pub fn f() {}»",
        "pub struct A; «unsafe impl Send for A {}¦»",
        "pub struct A { pub b: u8 } impl A { «¦pub fn b(&self) {}» }",
        "mod own { pub trait Seal {} } pub trait A: own::Seal { «¦fn b(&self);» }",
        "«pub struct A; impl Clone for A {}¦#[derive(Clone)] pub struct A;»",
        "pub type Int = i32; pub fn f(a: «i32¦Int», b: «i32¦core::ffi::c_int») {}",
        "pub struct «A¦B»; «¦pub type A = B;» pub fn f(a: «A¦B») {}",
        "pub struct A; impl A { pub fn f(«&mut self¦&self») -> «A¦Self» {} }",
        "«pub async fn f() -> u8 {}¦pub fn f() -> impl Future<Output = u8> {}»",
        "cfg_if! { if #[cfg(windows)] { «¦pub struct A;» } else { pub struct A { pub b: u8 } } }",
    ] {
        assert_eq!(library(code).breaking(), [""; 0], "{code}");
    }
}

#[test]
fn each_kind_of_use_is_judged() {
    let upgrade = library(
        "pub enum E { A, B(u8«¦, u8»)«¦, C» }
        pub struct S { pub a: u8«¦, pub b: u8» }
        pub struct Client;
        impl Client {
            pub fn open() -> Result<Self, E> {}
            pub fn size(&self, of: «u32¦u64») -> «u8¦Option<u8>» {}
            «pub fn close(&self) {}¦»
        }
        pub trait Ext { fn pick(&self, a: u8«, b: u8¦») {} }
        pub trait Plugin { fn run(&self«¦, a: u8»); «¦fn stop(&self);» }",
    );
    upgrade.judges(&[(
        "src/main.rs",
        "use x::{Client, E, Ext as _, S};
struct Own { client: Client }
impl x::Plugin for Own { // BREAKS
    fn run(&self) { // BREAKS
        self.client.close(); // BREAKS
    }
}
fn f(e: E, n: u32) -> Result<(), E> {
    match e { E::A => {}, _ => {} }
    match e { E::A | E::B(..) => {} } // BREAKS
    if let E::B(_) = e {} // BREAKS
    let _ = S { a: 1 }; // BREAKS
    let S { a, .. } = make();
    let client = Client::open()?;
    client.size(1);
    client.size(n); // BREAKS
    let size = client.size(1); // BREAKS
    println!(\"{:?}\", client.close()); // BREAKS
    n.pick(1, 2); // BREAKS
    other().close(); // UNSURE
}
",
    )]);
}

#[test]
fn a_feature_is_held_against_those_that_the_project_asks_for() {
    let upgrade = Upgrade::rust(&[
        (
            "Cargo.toml",
            "[package]\nname = \"x\"\nversion = \"«1¦2».0.0\"\n[features]\nall = [\"net\"]\nnet = []\n«old = []\n¦»",
        ),
        ("src/lib.rs", "«¦#[cfg(feature = \"net\")]» pub fn f() {}\n"),
    ]);
    let manifest =
        |line: &str| format!("[dependencies]\nown = {{ package = \"x\", features = {line}\n");
    let call = |mark: &str| format!("fn main() {{ own::f() }} // {mark}\n");
    let impact =
        |line, mark| upgrade.judges(&[("Cargo.toml", &manifest(line)), ("main.rs", &call(mark))]);
    assert_eq!(impact("[\"all\"] }", ""), "none-found");
    assert_eq!(impact("[] }", "BREAKS"), "breaks");
    assert_eq!(
        impact(
            "[\"net\"] } # BREAKS\n[features]\nmine = [\"own?/old\"]",
            ""
        ),
        "breaks"
    );
    assert_eq!(impact("[\"net\", \"old\"] } # BREAKS", ""), "breaks");
}

#[test]
fn globs_in_a_ring_bring_a_name_to_every_module() {
    let root: String = (0..30)
        .map(|it| format!("mod m{it};\npub use m{it}::*;\n"))
        .collect();
    let root = root + "pub use x::A;\n";
    let names = Vec::from_iter((1..30).map(|it| format!("src/m{it}.rs")));
    let mut project = Vec::from_iter(
        names
            .iter()
            .map(|it| (it.as_str(), "use crate::*;\nfn f() { Vec::new(); }\n")),
    );
    project.extend([
        ("src/lib.rs", root.as_str()),
        (
            "src/m0.rs",
            "use crate::*;\nfn f() { A::gone() } // BREAKS\n",
        ),
    ]);
    library("pub struct A; impl A { «pub fn gone() {}¦» }").judges(&project);
}

#[test]
fn what_is_passed_on_from_a_dependency_moves_with_it() {
    let impact = |version: &str, mark: &str| {
        let manifest = format!(
            "[package]\nname = \"x\"\nversion = \"«1¦2».0.0\"\n[dependencies]\nin-ner = \"«0.10¦{version}»\"\n"
        );
        let upgrade = Upgrade::rust(&[
            ("Cargo.toml", &manifest),
            ("src/lib.rs", "pub use in_ner::Mac;\n"),
        ]);
        upgrade.judges(&[("a.rs", &format!("use x::Mac; // {mark}\n"))])
    };
    assert_eq!(impact("0.10.3", ""), "none-found");
    assert_eq!(impact("0.11", "UNSURE"), "unknown");
}

#[test]
fn a_feature_is_seen_among_other_conditions() {
    let gate = r#"#[cfg(any(feature = "a", all(feature = "b", target_os = "linux")))]"#;
    library(&format!("«¦{gate}» pub struct A;")).judges(&[("a.rs", "use x::A; // BREAKS\n")]);
}

#[test]
fn what_the_standard_library_provides_is_not_doubted() {
    let library = "pub use std::io::Error;
use core::result;
pub type Result<T> = result::Result<T, Error>;
pub struct Utc;
impl Utc { pub fn at(&self, millis: i64) {} pub fn new«¦er»() {} }
pub fn read() -> Result<()> { Ok(()) }
";
    let app = "fn main() {
    x::Error::other(1);
    x::read().map_err(drop);
    x::Utc.at(1);
}
";
    let upgrade = Upgrade::rust(&[("src/lib.rs", library)]);
    assert_eq!(upgrade.judges(&[("main.rs", app)]), "none-found");
}
