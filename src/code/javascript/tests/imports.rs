use crate::code::javascript::SYNTAX;
use crate::code::program::Import;

/// Where the imports of a file in `lib/` may be found.
fn located(text: &str) -> Vec<String> {
    let path = "lib/a.ts".into();
    let imports = (SYNTAX.program)(text, &path).unwrap().imports;
    let paths = imports
        .iter()
        .flat_map(|import| crate::code::javascript::locate::paths(&path, import));
    paths.map(|path| path.to_string()).collect()
}

#[test]
fn an_import_leads_to_its_file() {
    for (text, path) in [
        ("require('./notes.txt')", "lib/notes.txt"),
        ("import '../test/b'", "test/b.js"),
        ("export * from './b.js'", "lib/b.ts"),
        ("export { b } from './b'", "lib/b/index.js"),
        ("require('..')", "index.js"),
        ("import('./b%20c.mjs?v=1')", "lib/b c.mjs"),
        ("require(__dirname + '/b')", "lib/b.js"),
        (
            "const __dirname = here(); require(path.join(__dirname, '..', 'b'))",
            "b.js",
        ),
        ("import(`${import.meta.dirname}/b.js`)", "lib/b.js"),
    ] {
        assert!(
            located(text).iter().any(|found| found == path),
            "{text}: {:?}",
            located(text)
        );
    }
}

#[test]
fn other_packages_and_types_lead_nowhere() {
    for text in [
        "require('b')",
        "require('../../b')",
        "require('/b')",
        "require(name)",
        "import type B from './b'",
        "export type * from './b'",
        "let b: import('./b')",
    ] {
        assert_eq!(located(text), [""; 0], "{text}");
    }
}

#[test]
fn a_computed_import_keeps_its_start() {
    for text in [
        "require('./locale/' + name)",
        "import(`./locale/${name}.js`)",
        "require('./locale/'.concat(name))",
    ] {
        let imports = (SYNTAX.program)(text, &"a.js".into()).unwrap().imports;
        assert_eq!(imports, [Import::Starting("./locale/".into())]);
        assert_eq!(located(text), ["lib/locale"]);
    }
}
