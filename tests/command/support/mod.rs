//! A sandbox to run the program in, and ways to make packages for it.

pub mod registry;
pub mod terminal;

use std::ffi::OsString;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use base64::Engine;
use serde_json::Value;
use sha2::{Digest, Sha256};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_bumpdiff");

/// Two empty blocks.
pub const TAR_END: [u8; 1024] = [0; 1024];

pub type Files<'a> = &'a [(&'a str, &'a str)];

/// A folder with its own cache, state and configuration.
pub struct Sandbox {
    folder: tempfile::TempDir,
    pub variables: Vec<(String, OsString)>,
}

pub struct Ran {
    pub code: i32,
    pub bytes: Vec<u8>,
    pub out: String,
    pub err: String,
    /// Unless a test says otherwise, it expects success.
    expected_code: i32,
}

impl Sandbox {
    pub fn new() -> Self {
        let mut sandbox = Sandbox {
            folder: tempfile::tempdir().unwrap(),
            variables: Vec::new(),
        };
        for (name, folder) in [
            ("XDG_CACHE_HOME", "cache"),
            ("XDG_STATE_HOME", "state"),
            ("XDG_CONFIG_HOME", "config"),
        ] {
            sandbox.set(name, sandbox.path(folder));
        }
        for (name, value) in [
            ("NO_COLOR", ""),
            ("TERM", "xterm-256color"),
            ("COLORTERM", "truecolor"),
            ("COLORFGBG", ""),
        ] {
            sandbox.set(name, value);
        }
        sandbox.set("NO_PROXY", "127.0.0.1");
        sandbox
    }

    /// Holds the folders `old` and `new`.
    pub fn with(old: Files, new: Files) -> Self {
        let sandbox = Sandbox::new();
        for (side, files) in [("old", old), ("new", new)] {
            std::fs::create_dir(sandbox.path(side)).unwrap();
            for (name, content) in files {
                sandbox.write(&format!("{side}/{name}"), content);
            }
        }
        sandbox
    }

    pub fn set(&mut self, name: &str, value: impl Into<OsString>) {
        self.variables.push((name.to_owned(), value.into()));
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.folder.path())
            .envs(self.variables.iter().cloned())
            .stdin(Stdio::null());
        command
    }

    pub fn run(&self, arguments: &str) -> Ran {
        finish(self.command(PROGRAM).args(arguments.split_whitespace()))
    }

    /// `bumpdiff` is the program there.
    pub fn shell(&self, script: &str) -> Ran {
        finish(self.command("bash").arg("-c").arg(format!(
            "set -eo pipefail; bumpdiff() {{ '{PROGRAM}' \"$@\"; }}; {script}"
        )))
    }

    /// The only package of the JSON output.
    pub fn json(&self, arguments: &str) -> Value {
        self.run(&format!("{arguments} --format json"))
            .ok()
            .packages()
            .remove(0)
    }

    /// `severity rule place` of each finding.
    pub fn findings(&self, arguments: &str) -> Vec<String> {
        findings_of(&self.json(arguments))
    }
}

pub fn findings_of(package: &Value) -> Vec<String> {
    let describe = |found: &Value| {
        let line = found["line"]
            .as_u64()
            .map(|line| format!(":{line}"))
            .unwrap_or_default();
        let [severity, rule, path] =
            ["severity", "rule", "path"].map(|key| found[key].as_str().unwrap_or_default());
        format!("{severity} {rule} {path}{line}").trim().to_owned()
    };
    package["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(describe)
        .collect()
}

fn finish(command: &mut Command) -> Ran {
    let output = command.output().unwrap();
    let [out, err] =
        [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes).into_owned());
    assert!(!err.contains("panicked"), "{err}");
    Ran {
        code: output.status.code().expect("it was killed"),
        expected_code: 0,
        bytes: output.stdout,
        out,
        err,
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "\n{}\n{}", self.out, self.err);
        Ran {
            expected_code: code,
            ..self
        }
    }

    #[track_caller]
    fn exits_as_expected(self) -> Self {
        let code = self.expected_code;
        self.exits(code)
    }

    #[track_caller]
    pub fn ok(self) -> Self {
        self.exits(0)
    }

    #[track_caller]
    pub fn prints(self, parts: &[&str]) -> Self {
        for part in parts {
            assert!(
                self.out.contains(part),
                "no {part:?} in:\n{}\n{}",
                self.out,
                self.err
            );
        }
        self.exits_as_expected()
    }

    #[track_caller]
    pub fn omits(self, parts: &[&str]) -> Self {
        for part in parts {
            assert!(
                !self.out.contains(part) && !self.err.contains(part),
                "{part:?} in:\n{}\n{}",
                self.out,
                self.err
            );
        }
        self.exits_as_expected()
    }

    #[track_caller]
    pub fn fails_with(self, parts: &[&str]) -> Self {
        for part in parts {
            assert!(self.err.contains(part), "no {part:?} in:\n{}", self.err);
        }
        self.exits(2)
    }

    pub fn packages(&self) -> Vec<Value> {
        serde_json::from_str::<Value>(&self.out).unwrap()["packages"]
            .as_array()
            .unwrap()
            .clone()
    }
}

pub fn tar(files: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut bytes: Vec<u8> = files
        .iter()
        .flat_map(|(name, content)| tar_entry(name, b'0', content.as_ref()))
        .collect();
    bytes.extend(TAR_END);
    bytes
}

/// Unlike the `tar` crate's builder, it writes any name. The content of a link is its target.
pub fn tar_entry(name: &str, kind: u8, content: &[u8]) -> Vec<u8> {
    let (link, body) = if matches!(kind, b'1' | b'2') {
        (content, &[][..])
    } else {
        (&[][..], content)
    };
    let mut header = tar::Header::new_ustar();
    header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
    header.as_old_mut().linkname[..link.len()].copy_from_slice(link);
    header.set_entry_type(tar::EntryType::new(kind));
    header.set_mode(if body.starts_with(b"#!") {
        0o755
    } else {
        0o644
    });
    header.set_size(body.len() as u64);
    header.set_cksum();
    let mut bytes = [header.as_bytes(), body].concat();
    bytes.resize(bytes.len().next_multiple_of(512), 0);
    bytes
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

/// Stored, so that tests can find and damage the content.
pub fn zip(files: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        writer
            .start_file(
                *name,
                zip::write::SimpleFileOptions::default()
                    .compression_method(zip::CompressionMethod::Stored),
            )
            .unwrap();
        writer.write_all(content.as_ref()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

pub fn rooted_tgz(root: &str, files: Files) -> Vec<u8> {
    let mut bytes = Vec::new();
    for (name, content) in files {
        bytes.extend(tar_entry(
            &format!("{root}/{name}"),
            b'0',
            content.as_bytes(),
        ));
    }
    bytes.extend(TAR_END);
    gzip(&bytes)
}

/// `fields` are more members of `package.json`, each after a comma.
pub fn npm_tarball(name: &str, version: &str, fields: &str, files: Files) -> Vec<u8> {
    let manifest = format!("{{\n\"name\": \"{name}\",\n\"version\": \"{version}\"{fields}\n}}\n");
    rooted_tgz(
        "package",
        &[&[("package.json", manifest.as_str())], files].concat(),
    )
}

pub fn crate_file(name: &str, version: &str, files: Files) -> Vec<u8> {
    let manifest = format!("[package]\nname = \"{name}\"\nversion = \"{version}\"\n");
    rooted_tgz(
        &format!("{name}-{version}"),
        &[&[("Cargo.toml", manifest.as_str())], files].concat(),
    )
}

/// With a RECORD that is true.
pub fn wheel(name: &str, version: &str, files: Files) -> Vec<u8> {
    wheel_with(name, version, "", files)
}

/// `fields` are more lines of its metadata.
pub fn wheel_with(name: &str, version: &str, fields: &str, files: Files) -> Vec<u8> {
    let about = format!("{name}-{version}.dist-info");
    let metadata = format!("Name: {name}\nVersion: {version}\n{fields}");
    let metadata_path = format!("{about}/METADATA");
    let record_path = format!("{about}/RECORD");
    let files = [files, &[(metadata_path.as_str(), metadata.as_str())]].concat();
    let row = |(name, content): &(&str, &str)| {
        format!(
            "{name},sha256={},{}\n",
            base64::engine::general_purpose::URL_SAFE_NO_PAD.encode(Sha256::digest(content)),
            content.len()
        )
    };
    let record = files.iter().map(row).collect::<String>() + &record_path + ",,\n";
    zip(&[&files[..], &[(record_path.as_str(), record.as_str())]].concat())
}

pub fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes)
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

pub fn integrity(bytes: &[u8]) -> String {
    format!(
        "sha512-{}",
        base64::engine::general_purpose::STANDARD.encode(sha2::Sha512::digest(bytes))
    )
}

/// Replaces the first `count` occurrences, in place.
pub fn overwrite(bytes: &mut [u8], old: &str, new: &str, count: usize) {
    let places: Vec<usize> = memchr::memmem::find_iter(bytes, old).take(count).collect();
    for at in places {
        bytes[at..at + new.len()].copy_from_slice(new.as_bytes());
    }
}

pub fn numbered_lines(count: usize) -> String {
    (1..=count)
        .map(|number| format!("line {number}\n"))
        .collect()
}

pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for child in std::fs::read_dir(folder).into_iter().flatten() {
        let child = child.unwrap().path();
        if child.is_dir() {
            files.extend(files_under(&child));
        } else {
            files.push(child);
        }
    }
    files
}

pub fn demo() -> Sandbox {
    let sandbox = Sandbox::new();
    let assets = Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/demo");
    for file in files_under(&assets) {
        sandbox.write(
            file.strip_prefix(&assets).unwrap().to_str().unwrap(),
            std::fs::read(&file).unwrap(),
        );
    }
    sandbox
}
