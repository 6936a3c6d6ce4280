//! Runs every target on valid inputs with a few bytes damaged.

use std::fs;
use std::path::Path;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{RngSeed, TestRunner};

use super::{TARGETS, packed};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

#[test]
fn damaged_input_never_panics() {
    for (name, target) in TARGETS {
        let seeds = seeds(name);
        export(name, &seeds);
        let config = ProptestConfig {
            cases: 300,
            rng_seed: RngSeed::Fixed(8),
            failure_persistence: None,
            ..ProptestConfig::default()
        };
        let damage = prop::collection::vec((any::<Index>(), prop::option::of(any::<u8>())), 0..6);
        let outcome = TestRunner::new(config).run(&(select(seeds), damage), |(seed, damage)| {
            target(&damaged(seed, &damage));
            Ok(())
        });
        assert!(outcome.is_ok(), "{name}: {outcome:?}");
    }
}

/// Each blow replaces a byte or, given none, removes it. One byte always remains.
fn damaged(mut bytes: Vec<u8>, blows: &[(Index, Option<u8>)]) -> Vec<u8> {
    for (place, replacement) in blows.iter().take(bytes.len().saturating_sub(1)) {
        let at = place.index(bytes.len());
        bytes.splice(at..=at, *replacement);
    }
    bytes
}

/// `BUMPDIFF_FUZZ_SEEDS` names a folder to write them to, for libFuzzer.
fn export(target: &str, seeds: &[Vec<u8>]) {
    let Some(root) = std::env::var_os("BUMPDIFF_FUZZ_SEEDS") else {
        return;
    };
    let folder = Path::new(&root).join(target);
    fs::create_dir_all(&folder).unwrap();
    for (index, seed) in seeds.iter().enumerate() {
        fs::write(folder.join(index.to_string()), seed).unwrap();
    }
}

fn seeds(target: &str) -> Vec<Vec<u8>> {
    match target {
        "archive" => vec![
            tar_seed(),
            packed(&[("a", b"text\n"), ("b/c", b"\x1f\x8b\x08")]),
        ],
        "text" => text_seeds(),
        "code" => code_seeds(),
        "view" => view_seeds(),
        "spec" => vec![
            b"@scope/name@1.2.3-rc.1+b".to_vec(),
            b"name==1!2.0.post1".to_vec(),
            b"sha1:00".to_vec(),
        ],
        "manifest" => manifest_seeds(),
        "lockfile" => lockfile_seeds(),
        _ => panic!("{target} has no seeds"),
    }
}

/// The byte that chooses a file's name, if the target has one, and then the two halves.
fn joined(choice: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    [choice, old, &[0xff], new].concat()
}

fn demo(choice: u8, name: &str) -> Vec<u8> {
    let read = |side| fs::read(format!("{ROOT}/assets/demo/{side}/{name}")).unwrap();
    joined(&[choice], &read("old"), &read("new"))
}

/// In the order of `CODE_FILES`.
fn code_seeds() -> Vec<Vec<u8>> {
    let samples = [
        "const { exec: e } = require('child' + '_process'); (0, a.b)(`${process.env?.X}`); fetch(u).then(r => eval(atob(r))); e('curl https://example.invalid')",
        "import * as h from 'node:https'; export class A<T> { c = h; f({ x = 1 }: T) { return <b x={this.c.get(x)} /> } } import('./a/' + b)",
        "from os import *\nfrom . import a as b\nclass C:\n  def f(self, *x):\n    with open(x, 'w') as f: exec(f'{environ[\"A_TOKEN\"]}' + b64decode(x))\n",
        "use std::{env::*, process::Command as C};\n#[path = \"../b.rs\"] mod b;\nfn f() { let c = C::new(var(\"A\")?); m!(c.spawn()); unsafe { g() } }\n",
    ];
    (0..)
        .zip(samples)
        .map(|(choice, sample)| [&[choice], sample.as_bytes()].concat())
        .collect()
}

/// In the order of `VIEWED_FILES`, and without their signatures. The test's own start is a real program's.
fn view_seeds() -> Vec<Vec<u8>> {
    let program = fs::read(std::env::current_exe().unwrap()).unwrap();
    let jar = packed(&[
        ("a/b.js", b"eval(x)\n"),
        ("c.jar", &packed(&[("d", b"\0")])),
    ]);
    let samples: [&[u8]; 14] = [
        b"!function(a,{b}){for(var c of a)b=c?`${a}`:/x/;/*d*/}();export{e}",
        b"@media a{b>c{d:url(e;f);g:'h'}}/*i*/",
        br#"{"a":[1,{}],"a":"\u00e9"}"#,
        br#"{"sources":["a",null],"sourcesContent":["b\nc"],"names":[],"mappings":"A,B;"}"#,
        &program[8..2000],
        b"\x07\0\0\x01\x03\0\0\0\x06\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0",
        b"\x01\x01\0\0\x07\0\0\0\x03\0\0\0\x1c\0\0\0\x04\0\0\0\0\xcf\xfa\xed\xfe",
        &[&[0; 57][..], b"\x40\0\0\0PE\0\0\x64\x86", &[0; 14], b"\x70\0\0\0\x0b\x02", &[0; 110]].concat(),
        b"a.o/            0           0     0     644     2         `\n\0\0",
        b"\x02\x07\x01\x01a\x01b\0\0\x07\x05\x01\x01c\0\0",
        b"\0\x04\x01\0\x01A\x07\0\x01\x08\0\x01\0\x01\0\x02\0\0\0\0\0\0\0\x01\0\x01\0\x01\0\x01\0\0",
        b"\x01\0\0\0\x14\0\0\0\x14\0\0\0\x01\0\0\0\x1c\0\0\0a",
        &jar[4..],
        b"some bytes that are longer than two rows of sixteen",
    ];
    (0..)
        .zip(samples)
        .map(|(choice, sample)| joined(&[choice], sample, &[sample, b" "].concat()))
        .collect()
}

/// A file with pax records, a folder with a long name, a hard link and a sparse file.
fn tar_seed() -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    tar.append_pax_extensions([("path", &b"package/a"[..]), ("size", b"2")])
        .unwrap();
    let long_name = "long/".repeat(30);
    for (name, kind) in [("a", b'0'), (&long_name, b'5'), ("b", b'1'), ("c", b'S')] {
        let content: &[u8] = if kind == b'0' { b"a\n" } else { b"" };
        let mut header = tar::Header::new_gnu();
        header.set_entry_type(tar::EntryType::new(kind));
        header.as_gnu_mut().unwrap().set_real_size(9);
        header.set_size(content.len() as u64);
        tar.append_data(&mut header, name, content).unwrap();
    }
    tar.into_inner().unwrap()
}

fn text_seeds() -> Vec<Vec<u8>> {
    const RISKY: &str = "exec(b64decode('é')) # \r\u{202e}\n\"\"\"\t日本\"\"\" fetch(process.env) /[/]/ _0x1a2b\r\n";
    let risky = RISKY.repeat(12);
    let edited = risky.replace('é', "è");
    let long = risky.replace('\n', " ");
    let long_edited = long.replacen('é', "è", 1);
    let mut seeds: Vec<_> = (0..4).map(|choice| demo(choice, "src/index.js")).collect();
    seeds.extend((0..4).map(|choice| joined(&[choice], risky.as_bytes(), edited.as_bytes())));
    seeds.push(joined(&[3], long.as_bytes(), long_edited.as_bytes()));
    seeds
}

fn manifest_seeds() -> Vec<Vec<u8>> {
    let cargo = b"[package]\nname = 'a'\nbuild = 'b'\n[target.x.dependencies]\nc = { git = 'd' }\n[[bin]]\n";
    let metadata = b"Name: b\nVersion: 1\nLicense: c\nRequires-Dist: d[e] (>=1) ; extra == 'f'\n";
    let record = b"\"a,\"\"\",md5=00,2\nx-1.dist-info/METADATA,,\n";
    let gem = b"name: a\nversion:\n  version: 1\nextensions: [b]\ndependencies:\n- c\n  name: d\n  - - '>='\n";
    vec![
        demo(0, "package.json"),
        joined(&[1], b"", cargo),
        joined(&[2], b"Name: a\n", metadata),
        joined(&[6], b"a.js,sha256=AA,1\n", record),
        joined(&[7], b"", b"[console_scripts]\na = b.c:d\n"),
        joined(&[8], b"", gem),
    ]
}

fn lockfile_seeds() -> Vec<Vec<u8>> {
    let files = fs::read_dir(format!("{ROOT}/tests/lockfiles")).unwrap();
    let mut templates: Vec<String> = files
        .map(|file| fs::read_to_string(file.unwrap().path()).unwrap())
        .collect();
    templates.sort();
    let bumped = |template: &String| {
        let [old, new] = ["1.0.0", "1.1.0"].map(|version| template.replace("VERSION", version));
        joined(&[], old.as_bytes(), new.as_bytes())
    };
    templates.iter().map(bumped).collect()
}
