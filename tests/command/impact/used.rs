//! `--used`: the changes under the project's feet.

use super::Upgrade;

#[track_caller]
fn assert_narrows(upgrade: &Upgrade, project: (&str, &str)) {
    let arguments = upgrade.with_project(&[project]);
    let ran = upgrade.sandbox.run(&format!("{arguments} --used -U 0"));
    let lead = format!("reached from {}:2", project.0);
    ran.ok()
        .prints(&["wanted1", "wanted2", &lead, "not reached from your code"])
        .omits(&["noise"]);
}

#[test]
fn only_what_the_project_reaches_is_left() {
    let python = Upgrade::python(&[
        ("x/__init__.py", "from .a import used, other\n"),
        (
            "x/a.py",
            "from .b import Helper as H\ndef used():\n    return H().run()\ndef other():\n    return '«a¦noise»'\n",
        ),
        (
            "x/b.py",
            "LIMIT = '«a¦wanted1»'\nclass Helper:\n    def run(self):\n        return LIMIT, '«a¦wanted2»'\n    def idle(self):\n        return '«a¦noise»'\n",
        ),
        ("x/c.py", "'«a¦noise»'\n"),
    ]);
    assert_narrows(&python, ("a.py", "import x\nx.used()\n"));

    let npm = Upgrade::npm(
        "",
        &[
            (
                "index.js",
                "exports.used = function () {\n  return require('./b')('«a¦wanted1»')\n}\nexports.other = function () {\n  return '«a¦noise»'\n}\n",
            ),
            (
                "b.js",
                "module.exports = function () {\n  return '«a¦wanted2»'\n}\nfunction idle() {\n  return '«a¦noise»'\n}\n",
            ),
        ],
    );
    assert_narrows(&npm, ("a.js", "const x = require('x')\nx.used()\n"));

    let rust = Upgrade::rust(&[
        (
            "src/lib.rs",
            "mod b;\nuse b::H;\npub fn used() {\n    H.run(\"«a¦wanted1»\")\n}\npub fn other() {\n    \"«a¦noise»\";\n}\n",
        ),
        (
            "src/b.rs",
            "pub struct H;\nimpl H {\n    pub fn run(&self) {\n        \"«a¦wanted2»\";\n    }\n    pub fn idle(&self) {\n        \"«a¦noise»\";\n    }\n}\n",
        ),
    ]);
    assert_narrows(&rust, ("a.rs", "fn main() {\n    x::used()\n}\n"));
}

#[test]
fn nothing_is_narrowed_without_a_use_or_a_project() {
    let upgrade = Upgrade::python(&[("x.py", "def f():\n    return '«a¦wanted»'\n")]);
    let arguments = upgrade.with_project(&[("a.py", "import other\n")]);
    upgrade
        .sandbox
        .run(&format!("{arguments} --used"))
        .ok()
        .prints(&["could not tell", "wanted"]);
    upgrade
        .sandbox
        .run(&format!("{} --used", upgrade.sides))
        .fails_with(&["--used needs a project"]);
}

#[test]
fn the_overview_leads_with_what_is_used_and_a_key_narrows_to_it() {
    let upgrade = Upgrade::python(&[
        (
            "x.py",
            "def fetch_all():\n    return «1¦2»\ndef other():\n    return «1¦2»\n",
        ),
        (
            "CHANGES.md",
            "«¦- Faster start.\n- Removed a flag.\n- fetch_all sorts now.\n»- First.\n",
        ),
    ]);
    let arguments = upgrade.with_project(&[("a.py", "import x\nx.fetch_all()\n")]);
    let page = upgrade
        .sandbox
        .run(&format!("{arguments} --format html"))
        .ok()
        .out;
    let places =
        ["! </i>fetch_all", "! </i>Removed", "Faster start"].map(|it| page.find(it).unwrap());
    assert!(places.is_sorted());

    let mut terminal = upgrade.sandbox.open(&arguments);
    terminal
        .sees("used at a.py:2")
        .press("u")
        .sees("only what you use")
        .press("q");
    assert!(terminal.ends().success());
}
