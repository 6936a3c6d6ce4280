//! Values that are followed from file to file, and through a written file.

use super::NOTHING;
use crate::support::*;

/// The rules of the high findings.
fn alarms(old: Files, new: Files) -> Vec<String> {
    let findings = Sandbox::with(old, new).findings("old new");
    let high = findings
        .iter()
        .filter_map(|found| found.strip_prefix("high "));
    high.map(str::to_owned).collect()
}

fn alarms_of_new(files: Files) -> Vec<String> {
    let empty: Vec<(&str, &str)> = files.iter().map(|(name, _)| (*name, "\n")).collect();
    alarms(&empty, files)
}

const DECODES: (&str, &str) = ("d.js", "exports.text = () => atob(data)\n");
const RUNS: (&str, &str) = (
    "r.js",
    "module.exports = { run(log, code) { eval(code) } }\n",
);

#[test]
fn a_value_is_followed_out_of_a_module_and_into_one() {
    let packages: [Files; 9] = [
        &[
            ("p/a.py", "from .d import *; exec(text)\n"),
            ("p/d.py", "text = base64.b64decode(data)\n"),
        ],
        &[
            ("a.js", "eval(require('./m').text())\n"),
            (
                "m.js",
                "var d = require('./d'); Object.defineProperty(exports, 'text', { get: function () { return d.text } })\n",
            ),
            DECODES,
        ],
        &[("a.js", "eval(require('./d').text())\n"), DECODES],
        &[
            (
                "a.js",
                "const { run } = require('./r'); run(log, atob(data))\n",
            ),
            RUNS,
        ],
        &[
            ("a.js", "require('./r').run(1, require('./d').text())\n"),
            DECODES,
            RUNS,
        ],
        &[
            (
                "a.mjs",
                "import { word } from './m.mjs'; eval(word().trim())\n",
            ),
            ("m.mjs", "export { text as word } from './d.js'\n"),
            DECODES,
        ],
        &[
            ("p/a.py", "from . import d; exec(d.text())\n"),
            ("p/d.py", "def text():\n    return base64.b64decode(data)\n"),
        ],
        &[
            ("p/a.py", "from p import run; run(zlib.decompress(data))\n"),
            ("p/__init__.py", "from .r import *\n"),
            ("p/r.py", "def run(code):\n    exec(code)\n"),
        ],
        &[
            (
                "main.rs",
                "mod d; fn main() { Command::new(\"sh\").arg(crate::d::text()); }\n",
            ),
            ("d.rs", "pub fn text() -> String { hex::decode(DATA) }\n"),
        ],
    ];
    for files in packages {
        assert_eq!(
            alarms_of_new(files),
            [format!("encoded-payload {}:1", files[0].0)]
        );
    }
}

#[test]
fn another_export_or_another_parameter_is_no_alarm() {
    for caller in [
        "eval(require('./d').other())\n",
        "require('./r').run(atob(data), 'a')\n",
    ] {
        assert_eq!(alarms_of_new(&[("a.js", caller), DECODES, RUNS]), NOTHING);
    }
}

#[test]
fn either_end_may_be_what_is_new() {
    let caller = ("a.js", "eval(require('./d').text())\n");
    let plain = ("d.js", "exports.text = () => data\n");
    assert_eq!(
        alarms(&[caller, plain], &[caller, DECODES]),
        ["encoded-payload d.js:1"]
    );
    let edited = ("a.js", "// Runs it.\neval(require('./d').text())\n");
    assert_eq!(alarms(&[caller, DECODES], &[edited, DECODES]), NOTHING);
}

#[test]
fn a_file_that_is_written_and_started_is_run() {
    for (name, code) in [
        (
            "a.js",
            "const p = path.join(os.tmpdir(), name); fs.writeFileSync(p, atob(data));\nchild_process.spawn(process.execPath, [p])",
        ),
        (
            "a.js",
            "fs.writeFileSync(__dirname + '/p.js', atob(data));\nrequire('./p')",
        ),
        (
            "a.js",
            "zlib.createGunzip().pipe(fs.createWriteStream(p));\nchild_process.exec(`sh ${p}`)\nlet p",
        ),
        (
            "a.py",
            "open('p', 'wb').write(base64.b64decode(data))\nsubprocess.run(['./p'])",
        ),
        (
            "a.py",
            "p = pathlib.Path(a); p.write_bytes(zlib.decompress(data))\nsubprocess.Popen([sys.executable, str(p)])",
        ),
        (
            "a.rs",
            "fn f(p: &str) { std::fs::write(p, hex::decode(DATA));\nCommand::new(p); }",
        ),
    ] {
        assert_eq!(
            alarms_of_new(&[(name, code)]),
            [format!("encoded-payload {name}:2")],
            "{code}"
        );
    }
    let far = "\n".repeat(30);
    let download = format!("urllib.request.urlretrieve(url, 'p.sh'){far}os.system('sh p.sh')");
    assert_eq!(
        alarms_of_new(&[("a.py", &download)]),
        ["suspicious-network a.py:1"]
    );
    for near_miss in [
        "subprocess.run(['tar', 'xf', 'p'])",
        "os.system('tar xf p')",
        "subprocess.run(['./other'])",
    ] {
        let code = format!("open('p', 'wb').write(base64.b64decode(data))\n{near_miss}");
        assert_eq!(alarms_of_new(&[("a.py", &code)]), NOTHING, "{near_miss}");
    }
}

#[test]
fn a_hook_runs_the_imports_of_the_functions_that_it_calls() {
    let hook = "def start():\n    import used\n\ndef later():\n    import unused, more\n";
    let sandbox = Sandbox::new();
    for version in ["1", "2"] {
        let code = format!("a = {version}0\n");
        let files = [
            ("x.pth", "import hook; hook.start()\n"),
            ("hook.py", hook),
            ("used.py", &code),
            ("unused.py", &code),
            ("more.py", &code),
        ];
        sandbox.write(
            &format!("{version}.whl"),
            wheel("x", &format!("{version}.0"), &files),
        );
    }
    sandbox.run("1.whl 2.whl --stat").prints(&[
        "used.py:1  This file, which the hook",
        "whether the hook x.pth runs 2 changed files",
    ]);
}

#[test]
fn a_value_with_more_inputs_than_are_followed_is_said_to_be_so() {
    let findings = |others: usize| {
        let before: String = (0..others).map(|it| format!("m.part{it}, ")).collect();
        let code = format!("const m = require('./d')\neval([{before}m.text()].join(''))\n");
        Sandbox::with(&[("a.js", "\n"), DECODES], &[("a.js", &code), DECODES]).findings("old new")
    };
    assert_eq!(findings(15), ["high encoded-payload a.js:2"]);
    assert_eq!(findings(16), ["low not-inspected a.js:2"]);
}

#[test]
fn a_keyword_argument_goes_to_the_parameter_that_it_names() {
    let helper = "def run(log=None, code=''):\n    print(log)\n    exec(code)\n";
    for (call, is_run) in [
        ("run(code=base64.b64decode(data))", true),
        ("run(code='1', log=base64.b64decode(data))", false),
    ] {
        let caller = format!("from .r import run\n{call}\n");
        let together = format!("{helper}{call}\n");
        let packages: [Files; 2] = [
            &[("p/a.py", &caller), ("p/r.py", helper)],
            &[("p/a.py", &together)],
        ];
        for files in packages {
            assert_eq!(!alarms_of_new(files).is_empty(), is_run, "{files:?}");
        }
    }
}
