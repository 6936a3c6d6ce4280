//! Harmless wheels, and what an installer made of them.

use std::fs;

use super::Facts;
use crate::support::registry::Registry;
use crate::support::*;

/// Name, version and tags. An installer prefers a wheel with a build tag, and takes none for Windows.
pub type File = (&'static str, &'static str, &'static str);

pub const PURE: &str = "py3-none-any";
pub const MARKERS: [&str; 5] = [
    "",
    "sys_platform == 'win32'",
    "sys_platform != 'darwin'",
    "python_version >= '3'",
    "python_version < '3' or sys_platform == 'win32'",
];

pub fn files(name: &'static str, version: &'static str) -> [File; 3] {
    [PURE, "1-py3-none-any", "py3-none-win_amd64"].map(|tags| (name, version, tags))
}

pub fn file_name((name, version, tags): File) -> String {
    format!("{name}-{version}-{tags}.whl")
}

pub fn hash(registry: &Registry, file: File) -> String {
    format!(
        "sha256:{}",
        sha256(&registry.body(&format!("/files/{}", file_name(file))))
    )
}

/// `web` needs `helper`, `windows` on Windows, and `bonus` with its extra. `lib` needs `deep`.
pub fn stocked(names: &[&'static str]) -> (Registry, Sandbox) {
    let registry = Registry::start();
    for name in names {
        let mut links = String::new();
        for file in ["1.0", "1.1", "2.0"].iter().flat_map(|it| files(name, it)) {
            registry.put(&format!("/files/{}", file_name(file)), installable(file));
            let hash = hash(&registry, file).replace(':', "=");
            links += &format!("<a href=\"/files/{0}#{hash}\">{0}</a>", file_name(file));
        }
        registry.put(
            &format!("/simple/{name}/"),
            format!("<!DOCTYPE html>{links}"),
        );
    }
    let mut sandbox = registry.sandbox();
    sandbox.set("PIP_CONFIG_FILE", "/dev/null");
    (registry, sandbox)
}

fn installable(file: File) -> Vec<u8> {
    let (name, version, _) = file;
    let requirements = match name {
        "web" => {
            "Requires-Dist: helper\nRequires-Dist: windows; sys_platform == 'win32'\n\
            Provides-Extra: more\nRequires-Dist: bonus; extra == 'more'\n"
        }
        "lib" => "Requires-Dist: deep\n",
        _ => "",
    };
    let about = format!("Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {PURE}\n");
    let files = [
        (&*format!("{name}/id"), &*file_name(file)),
        (&*format!("{name}-{version}.dist-info/WHEEL"), &*about),
    ];
    wheel_with(
        name,
        version,
        &format!("Metadata-Version: 2.1\n{requirements}"),
        &files,
    )
}

/// `command` installs into the folder `installed`.
pub fn install(sandbox: &Sandbox, folder: &str, command: &str) -> Facts {
    let ran = sandbox.shell(&format!("cd {folder}; rm -rf installed; {command}"));
    let files = files_under(&sandbox.path(folder).join("installed"));
    let ids = files
        .iter()
        .filter(|file| file.ends_with("id") && ran.code == 0);
    ids.map(|id| format!("{command}: {}", fs::read_to_string(id).unwrap()))
        .collect()
}
