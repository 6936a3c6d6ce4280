//! One server on loopback that plays a Python index, an npm registry and a sparse cargo registry.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use super::{Sandbox, integrity, sha256};

#[derive(Clone)]
pub enum Reply {
    Body(Vec<u8>),
    Status(u16),
    Redirect(String),
    /// Promises more than it sends.
    Cut(Vec<u8>),
    /// States no length, so only the closed connection ends it.
    Unmeasured(Vec<u8>),
    /// One chunk, and not the empty one that marks the end.
    CutChunks(Vec<u8>),
}

#[derive(Default)]
struct State {
    /// Each is given once, and the last from then on.
    replies: HashMap<String, Vec<Reply>>,
    /// Path, and whether it came with credentials.
    requests: Vec<(String, bool)>,
    /// The last `Authorization` header.
    login: Option<String>,
}

pub struct Registry {
    pub address: String,
    state: Arc<Mutex<State>>,
}

impl Registry {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let registry = Registry {
            address: format!("http://{}", listener.local_addr().unwrap()),
            state: Arc::default(),
        };
        let state = Arc::clone(&registry.state);
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let state = Arc::clone(&state);
                std::thread::spawn(move || serve(stream, &state));
            }
        });
        registry.put(
            "/cargo/config.json",
            json!({ "dl": format!("{}/crates", registry.address) }).to_string(),
        );
        registry
    }

    /// One whose pip, npm and cargo all use this registry.
    pub fn sandbox(&self) -> Sandbox {
        let mut sandbox = Sandbox::new();
        point(&mut sandbox, &self.address);
        sandbox
    }

    pub fn script(&self, path: &str, replies: &[Reply]) {
        self.state
            .lock()
            .unwrap()
            .replies
            .insert(path.to_owned(), replies.to_vec());
    }

    pub fn put(&self, path: &str, body: impl Into<Vec<u8>>) {
        self.script(path, &[Reply::Body(body.into())]);
    }

    pub fn body(&self, path: &str) -> Vec<u8> {
        match self
            .state
            .lock()
            .unwrap()
            .replies
            .get(path)
            .and_then(|replies| replies.last())
        {
            Some(Reply::Body(body)) => body.clone(),
            _ => Vec::new(),
        }
    }

    pub fn take_requests(&self) -> Vec<(String, bool)> {
        std::mem::take(&mut self.state.lock().unwrap().requests)
    }

    /// `user:password` of the last request.
    pub fn last_login(&self) -> Option<String> {
        let header = self.state.lock().unwrap().login.clone()?;
        String::from_utf8(STANDARD.decode(header.rsplit(' ').next()?).ok()?).ok()
    }

    pub fn change_json(&self, path: &str, change: impl FnOnce(&mut Value)) {
        let mut page = serde_json::from_slice(&self.body(path)).unwrap_or_default();
        change(&mut page);
        self.put(path, page.to_string());
    }

    pub fn publish_python(
        &self,
        project: &str,
        file_name: &str,
        archive: Vec<u8>,
        is_yanked: bool,
    ) {
        let listed = json!({ "filename": file_name, "url": format!("../../files/{file_name}"), "hashes": { "sha256": sha256(&archive) }, "yanked": is_yanked });
        self.change_json(&format!("/simple/{project}/"), |page| {
            page["files"] = page["files"]
                .as_array()
                .into_iter()
                .flatten()
                .cloned()
                .chain([listed])
                .collect();
        });
        self.put(&format!("/files/{file_name}"), archive);
    }

    pub fn publish_npm(&self, name: &str, version: &str, tag: &str, archive: Vec<u8>) {
        let path = format!("/npm/{name}/-/{version}.tgz");
        let dist = json!({ "tarball": format!("{}{path}", self.address), "integrity": integrity(&archive) });
        self.change_json(&format!("/npm/{name}"), |page| {
            page["name"] = name.into();
            page["time"][version] = "2020-01-02T03:04:05Z".into();
            page["dist-tags"][tag] = version.into();
            page["versions"][version] = json!({ "name": name, "version": version, "dist": dist });
        });
        self.put(&path, archive);
    }

    /// `name` has four letters or more.
    pub fn publish_crate(&self, name: &str, version: &str, archive: Vec<u8>, is_yanked: bool) {
        let path = format!("/cargo/{}/{}/{name}", &name[..2], &name[2..4]);
        let line = json!({ "name": name, "vers": version, "deps": [], "cksum": sha256(&archive), "features": {}, "yanked": is_yanked });
        self.put(
            &path,
            [self.body(&path), format!("{line}\n").into_bytes()].concat(),
        );
        self.put(&format!("/crates/{name}/{version}/download"), archive);
    }
}

/// Hides the pip and uv settings of whoever runs the tests.
pub fn clear_python_settings(sandbox: &mut Sandbox) {
    for (name, _) in
        std::env::vars().filter(|(name, _)| name.starts_with("PIP_") || name.starts_with("UV_"))
    {
        sandbox.set(&name, "");
    }
    for name in ["PIP_INDEX_URL", "VIRTUAL_ENV", "CONDA_PREFIX"] {
        sandbox.set(name, "");
    }
}

pub fn point(sandbox: &mut Sandbox, address: &str) {
    clear_python_settings(sandbox);
    sandbox.set("PIP_INDEX_URL", format!("{address}/simple"));
    sandbox.write(
        "npmrc",
        format!(
            "registry={address}/npm/\ncache={}\n",
            sandbox.path("npm-cache").display()
        ),
    );
    sandbox.set("npm_config_userconfig", sandbox.path("npmrc"));
    sandbox.set("npm_config_registry", format!("{address}/npm/"));
    let replacement = format!(
        "[source.crates-io]\nreplace-with = \"test\"\n[source.test]\nregistry = \"sparse+{address}/cargo/\"\n"
    );
    sandbox.write("cargo-home/config.toml", replacement);
    sandbox.set("CARGO_HOME", sandbox.path("cargo-home"));
}

fn serve(mut stream: TcpStream, state: &Mutex<State>) -> Option<()> {
    let head: Vec<String> = BufReader::new(&stream)
        .lines()
        .map_while(Result::ok)
        .take_while(|line| !line.is_empty())
        .collect();
    let path = head
        .first()?
        .split(' ')
        .nth(1)?
        .replace("%2f", "/")
        .replace("%2F", "/");
    let mut state = state.lock().unwrap();
    let login = head
        .iter()
        .find(|line| line.to_lowercase().starts_with("authorization:"));
    state.requests.push((path.clone(), login.is_some()));
    state.login = login.cloned();
    let reply = state.replies.get_mut(&path).map(|replies| {
        if replies.len() > 1 {
            replies.remove(0)
        } else {
            replies[0].clone()
        }
    });
    drop(state);
    let length = |length: usize| format!("Content-Length: {length}\r\n");
    let (status, header, body) = match reply.unwrap_or(Reply::Status(404)) {
        Reply::Body(body) => (200, length(body.len()), body),
        Reply::Status(status) => (status, length(2), b"{}".to_vec()),
        Reply::Redirect(target) => (
            302,
            format!("Location: {target}\r\n{}", length(0)),
            Vec::new(),
        ),
        Reply::Cut(body) => (200, length(body.len() + 100), body),
        Reply::Unmeasured(body) => (200, String::new(), body),
        Reply::CutChunks(body) => {
            let chunk = [format!("{:x}\r\n", body.len()).as_bytes(), &body, b"\r\n"].concat();
            (200, "Transfer-Encoding: chunked\r\n".to_owned(), chunk)
        }
    };
    // Installers go by a page's type, and bumpdiff by its content.
    let kind = if body.starts_with(b"<!DOCTYPE") {
        "Content-Type: text/html\r\n"
    } else {
        ""
    };
    write!(
        stream,
        "HTTP/1.1 {status} X\r\n{header}{kind}Connection: close\r\n\r\n"
    )
    .ok()?;
    stream.write_all(&body).ok()
}
