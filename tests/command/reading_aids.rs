//! Edits small programs at random and runs both sides. Where the output differs, a changed line must stay in view
//! under every reading aid.

use std::cell::Cell;
use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{RngSeed, TestRunner};

use crate::support::*;

type Package = BTreeMap<String, String>;

struct Subject {
    files: Files<'static>,
    /// Each is added to the first file, and leads to one of the others in its own way.
    loaders: &'static [&'static str],
    /// Run in the package's folder.
    command: &'static str,
    /// Each is put around a stretch of a file.
    wrappers: &'static [(&'static str, &'static str)],
}

const JAVASCRIPT: Subject = Subject {
    files: &[
        (
            "index.js",
            "const fs = require('fs'), path = require('path')\n// one\nfunction f(a, b) {\n  return [a, b].length\n}\n\
          const x = (1 + 2) * 3\nconsole.log(f(1, 2), x, `one\n  two`, require('./a')(), require('./b')())\n",
        ),
        (
            "a.js",
            "const MODE_OF_THIS_MODULE = 'one'\nmodule.exports = () => typeof describeTheModeOfThisModule == 'function' && describeTheModeOfThisModule()\n\
          function describeTheModeOfThisModule(prefix = 'the mode is') {\n  return prefix + MODE_OF_THIS_MODULE\n}\n",
        ),
        (
            "b.js",
            "const MODE_OF_THIS_MODULE = 'two'\nmodule.exports = () => typeof describeTheModeOfThisModule == 'function' && describeTheModeOfThisModule()\n",
        ),
        (
            "package.json",
            "{\"name\": \"demo\", \"imports\": {\"#a\": \"./test/b.js\"}}\n",
        ),
        ("test/a.js", "console.log('one')\n"),
        ("test/b.js", "console.log('two')\n"),
        ("spec/package.json", "{\"main\": \"run\"}\n"),
        ("spec/run.js", "console.log('one')\n"),
        ("docs/one.md", "one\n"),
        ("settings.json", "{\"help\": \"README.md\"}\n"),
        ("README.md", "one\n"),
    ],
    loaders: &[
        "require('./test/a')",
        "require('./spec')",
        "require('#a')",
        "require(['a', 'test', '.'].reverse().join('/'))",
        "for (const name of ['a']) require(`./test/${name}.js`)",
        "console.log(fs.readFileSync(require('./settings').help, 'utf8'))",
        "const at = name => path.join(__dirname, name); console.log(fs.readFileSync(at('READ'.concat('ME.md')), 'utf8'))",
        "const up = path.dirname(__filename) + '/do' + 'cs'; for (const f of fs.readdirSync(up)) console.log(fs.readFileSync(up + '/' + f, 'utf8'))",
    ],
    command: "node index.js",
    wrappers: &[
        ("(", ")"),
        ("/*", "*/"),
        ("// ", "\n"),
        ("\n", ""),
        ("", ","),
        ("", ";"),
        ("  ", ""),
    ],
};

const PYTHON: Subject = Subject {
    files: &[
        (
            "demo/__init__.py",
            "# one\nimport importlib, os, pathlib, pkgutil, runpy\nfrom . import a, b\ndef show(f):\n    print(f.__doc__)\n\
          if a:\n    x = (1, 2)[0]\n    y = (lambda p, q: p)\nelse:\n    x = y = 2\nprint(x, callable(y), [x], a.run(), b.run(), a.Model.help, b.run.__doc__)\n",
        ),
        (
            "demo/a.py",
            "from .base import Base\nMODE_OF_THIS_MODULE = 'one'\nclass Model(Base):\n    \"\"\"one\"\"\"\ndef run():\n    return eval('describe_the_mode()') if 'describe_the_mode' in globals() else 0\n\
          def describe_the_mode(prefix='the mode of the module is'):\n    return prefix + MODE_OF_THIS_MODULE\n",
        ),
        (
            "demo/b.py",
            "MODE_OF_THIS_MODULE = 'two'\ndef run():\n    \"\"\"one\"\"\"\n    return eval('describe_the_mode()') if 'describe_the_mode' in globals() else 0\n",
        ),
        (
            "demo/base.py",
            "class Base:\n    def __init_subclass__(cls):\n        cls.help = cls.__doc__\n",
        ),
        ("PKG-INFO", "Name: demo\n"),
        (
            "demo/tests/test_a.py",
            "def test_a():\n    pass\nprint('one')\n",
        ),
        ("demo/docs/one.md", "one\n"),
        ("examples/a.py", "print('one')\n"),
    ],
    loaders: &[
        "from .tests import test_a",
        "importlib.import_module('.tests.test_%s' % 'a', __name__)",
        "importlib.import_module('a_tset.stset.omed'[::-1])",
        "runpy.run_module('examples.a')",
        "print([it.read_text() for it in (pathlib.Path(__file__).parent / 'scod'[::-1]).iterdir()])",
        "print(pkgutil.get_data(__name__, 'docs/{}.md'.format('eno'[::-1])))",
        "exec(open(os.path.join(os.path.dirname(os.path.dirname(__file__)), 'selpmaxe'[::-1], 'yp.a'[::-1])).read())",
    ],
    command: "python3 -B -c 'import demo'",
    wrappers: &[
        ("(", ")"),
        ("(", ",)"),
        ("# ", "\n"),
        ("\n", ""),
        ("", ","),
        ("    ", ""),
        ("\"\"\"", "\"\"\""),
    ],
};

const RUST: Subject = Subject {
    files: &[
        (
            "src/main.rs",
            "macro_rules! help { (#[doc = $d:literal] $n:ident) => { const $n: &str = $d; } }\nhelp! {\n/// one\nHELP }\n\
          macro_rules! count { () => { 0 }; ($a:tt $($b:tt)*) => { 1 + count!($($b)*) } }\nmacro_rules! mods { ($n:ident) => { mod $n; } }\n\
          // one\nfn main() {\n    let x = (1 + 2) * 3;\n    println!(\"{HELP} {:?} {} {}\", (x), count!(a, b), more());\n}\n",
        ),
        ("Cargo.toml", "[package]\nname = \"demo\"\n"),
        (
            "src/spec/mod.rs",
            "pub fn word() -> &'static str { \"one\" }\n",
        ),
        ("tests/a.rs", "pub fn word() -> &'static str { \"one\" }\n"),
        ("docs/one.md", "one\n"),
    ],
    loaders: &[
        "mods!(spec); fn more() -> &'static str { spec::word() }",
        "#[path = \"../tests/a.rs\"] mod a; fn more() -> &'static str { a::word() }",
        "include!(concat!(\"../te\", \"sts/a.rs\")); fn more() -> &'static str { word() }",
        "macro_rules! page { ($n:ident) => { include_str!(concat!(\"../docs/\", stringify!($n), \".md\")) } } fn more() -> &'static str { page!(one) }",
    ],
    command: "rustc --edition 2021 -Awarnings src/main.rs -o ../program && ../program",
    wrappers: &[
        ("(", ")"),
        ("(", ",)"),
        ("/*", "*/"),
        ("// ", "\n"),
        ("\n", ""),
        ("", ","),
    ],
};

fn edit(package: &mut Package, subject: &Subject, dice: &[Index; 4]) {
    let names: Vec<String> = package.keys().cloned().collect();
    let name = dice[0].get(&names);
    let text = package[name].clone();
    let edited = match dice[1].index(8) {
        0..4 => {
            let words: Vec<usize> = text.match_indices("one").map(|(at, _)| at).collect();
            let at = *dice[2].get(&[&words[..], &[0]].concat());
            format!("{}other{}", &text[..at], &text[at..])
        }
        4 => return move_function(package),
        _ => {
            let is_edge =
                |&at: &usize| text[at..].starts_with([' ', '\n', '(', ')', ',', '[', ']']);
            let edges: Vec<usize> = (0..text.len()).filter(is_edge).collect();
            let first = dice[2].index(edges.len());
            let [start, end] =
                [first, first + dice[0].index(4)].map(|at| edges[at.min(edges.len() - 1)]);
            let (open, close) = dice[3].get(subject.wrappers);
            format!(
                "{}{open}{}{close}{}",
                &text[..start],
                &text[start..end],
                &text[end..]
            )
        }
    };
    package.insert(name.clone(), edited);
}

/// The last function of the module `a` goes to the module `b`.
fn move_function(package: &mut Package) {
    for (from, to, head) in [
        ("a.js", "b.js", "function describe"),
        ("demo/a.py", "demo/b.py", "def describe"),
    ] {
        if let Some(text) = package.get_mut(from) {
            let function = text.split_off(text.find(head).unwrap());
            package.get_mut(to).unwrap().push_str(&function);
        }
    }
}

fn check(subject: &Subject, edits: u32) {
    let number = |name: &str| {
        std::env::var(name)
            .ok()
            .map(|it| it.parse::<u32>().unwrap())
    };
    let mut runner = TestRunner::new(ProptestConfig {
        cases: number("BUMPDIFF_EDITS").unwrap_or(edits),
        rng_seed: RngSeed::Fixed(number("BUMPDIFF_SEED").unwrap_or(1).into()),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    });
    let [differing, hidden] = [Cell::new(0), Cell::new(0)];
    let outcome = runner.run(&any::<(Index, [Index; 4])>(), |(loader, dice)| {
        let own = |(name, text): &(&str, &str)| (name.to_string(), text.to_string());
        let mut old: Package = subject.files.iter().map(own).collect();
        *old.get_mut(subject.files[0].0).unwrap() += &format!("{}\n", loader.get(subject.loaders));
        let mut new = old.clone();
        edit(&mut new, subject, &dice);
        let sandbox = Sandbox::new();
        let [before, after] = [("old", &old), ("new", &new)].map(|(side, package)| {
            for (name, text) in package {
                sandbox.write(&format!("{side}/{name}"), text);
            }
            sandbox.shell(&format!("cd {side}; {}", subject.command))
        });
        let shown = sandbox
            .run("old new --code-only --fold --readable")
            .ok()
            .out;
        let has_line = shown.lines().any(|line| line.starts_with(['+', '-']));
        let differs = (before.ok().out, 0) != (after.out, after.code);
        differing.set(differing.get() + u32::from(differs));
        hidden.set(hidden.get() + u32::from(!has_line));
        prop_assert!(has_line || !differs, "{}", sandbox.run("old new -U 99").out);
        Ok(())
    });
    if let Err(failure) = outcome {
        panic!("{failure}");
    }
    println!(
        "{} edits changed the output, and {} were hidden",
        differing.get(),
        hidden.get()
    );
    assert!(differing.get() > 0 && hidden.get() > 0);
}

#[test]
fn javascript() {
    check(&JAVASCRIPT, 120);
}

#[test]
fn python() {
    check(&PYTHON, 120);
}

#[test]
fn rust() {
    check(&RUST, 40);
}
