//! What the rules look for in code: calls, never imports or comments.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::Code;
use crate::base::side::Side;
use crate::base::text::pattern;
use crate::code::Language;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sign {
    Network,
    Secret,
    Environment,
    Eval,
    Process,
    Decode,
}

const NETWORK: &str = r#"(?x)
    fetch\( | https?\.(get|request)\( | https?['"]\)\.(get|request)\( | (net|tls)['"]?\)?\.(connect|createConnection)\(
  | XMLHttpRequest\( | WebSocket\( | sendBeacon\( | axios(\.(get|post|put|request))?\( | dns\.(lookup|resolve\w*)\(
  | urlopen\( | urlretrieve\( | (requests|httpx|urllib3)\.(get|post|put|request)\( | HTTPS?Connection\(
  | socket\.(socket|create_connection)\( | \.(get|post|put)\(\s*f?['"`]https?://
  | reqwest::(blocking::)?(get|Client::new)\( | ureq::(get|post|put)\( | TcpStream::connect\(
  | ([sS]ession|Session\(\))\.(post|put)\( | Net::HTTP\.(get|post|start|new)\w* | URI\.open\( | http\.(Get|Post|PostForm)\( | net\.Dial\(
  | (curl|wget)\x20[^\n]{0,60}https?:// | Invoke-WebRequest\x20 | DownloadString\("#;
const SECRET: &str = r#"(?x)
    \.ssh[/'"] | id_(rsa|ed25519) | \.aws[/'"] | \.(npmrc|pypirc|netrc|git-credentials)['"`] | /etc/(passwd|shadow)
  | \.kube/config | \.docker/config | \.cargo/credentials | wallet\.dat
  | (process\.env[.\[] | environ(\.get\(|\[) | [gG]etenv\( | env::var\( | ENV\[) ['"]?
    [A-Za-z_0-9]{0,30}(TOKEN|SECRET|PASSW|API_?KEY|PRIVATE_KEY|ACCESS_KEY|CREDENTIAL)\w*"#;
const ENVIRONMENT: &str = r"(?x)
    (process\.env|os\.environ)\s*[),};] | (os\.)?environ\.(items|values)\( | os\.environ\.copy\( | dict\(environ\)
  | env::vars\( | ENV\.to_[ah] | os\.Environ\(";
const EVAL: &str = r"eval\(|eval [A-Z]|exec\(|Function\(|vm\.runIn\w+\(|\._compile\(";
const PROCESS: &str = r#"(?x)
    subprocess\.(run|call|Popen|check_\w+|getoutput)\( | Popen\( | os\.(system|popen|exec[lv]\w*|startfile)\( | pty\.spawn\(
  | system\(
  | (exec|execFile|spawn)Sync\( | execFile\( | spawn\( | exec\( | Command::new\( | exec\.Command\( | \|\x20?(ba)?sh\b"#;
const DECODE: &str = r#"(?x)
    b(16|32|64|85)decode\( | a85decode\( | decodebytes\( | fromhex\( | unhexlify\( | a2b_base64\( | decompress\(
  | marshal\.loads\( | codecs\.decode\( | atob\( | ['"](base64|hex)['"]\) | fromCharCode\( | (inflate|gunzip)Sync\(
  | decode64\( | base64_decode\( | base64\x20(-d|--decode) | (\\x[0-9a-fA-F]{2}){12}"#;

impl Sign {
    fn pattern(self) -> &'static Regex {
        static PATTERNS: [LazyLock<Regex>; 6] = [
            LazyLock::new(|| pattern(NETWORK)),
            LazyLock::new(|| pattern(SECRET)),
            LazyLock::new(|| pattern(ENVIRONMENT)),
            LazyLock::new(|| pattern(EVAL)),
            LazyLock::new(|| pattern(PROCESS)),
            LazyLock::new(|| pattern(DECODE)),
        ];
        &PATTERNS[self as usize]
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hit {
    pub sign: Sign,
    pub offset: usize,
    pub line: u32,
    pub text: String,
}

impl Hit {
    pub const NEAR_LINES: u32 = 20;
    pub const NEAR_BYTES: usize = 2000;
    /// Minified code says more in fewer bytes.
    const NEAR_BYTES_IN_LINE: usize = 1000;

    pub fn is_near(&self, other: &Hit) -> bool {
        let most_bytes = if self.line == other.line {
            Self::NEAR_BYTES_IN_LINE
        } else {
            Self::NEAR_BYTES
        };
        self.line.abs_diff(other.line) <= Self::NEAR_LINES
            && self.offset.abs_diff(other.offset) <= most_bytes
    }

    /// Those of `hits`, which are in order, that are near this one.
    pub fn neighbours<'a>(&'a self, hits: &'a [Hit]) -> impl Iterator<Item = &'a Hit> {
        let first = hits.partition_point(|other| other.offset + Self::NEAR_BYTES < self.offset);
        hits[first..]
            .iter()
            .take_while(|other| other.offset <= self.offset + Self::NEAR_BYTES)
            .filter(|other| self.is_near(other))
    }
}

impl Code<'_> {
    /// In order.
    pub(super) fn hits(&self, side: Side, signs: &[Sign], within: &[Range<usize>]) -> Vec<Hit> {
        let text = &self.texts[side];
        let content = text.as_str().as_bytes();
        let starts_processes = std::cell::LazyCell::new(|| text.as_str().contains("child_process"));
        let mut hits = Vec::new();
        for &sign in signs {
            for range in within {
                for found in sign.pattern().find_iter(&content[range.clone()]) {
                    let (before, rest) = content.split_at(range.start + found.start());
                    let spelling = Spelling {
                        before,
                        found: found.as_bytes(),
                        after: &rest[found.len()..],
                        language: self.language,
                    };
                    if spelling.is_use(sign, || *starts_processes)
                        && !self.regions(side).is_comment(before.len())
                    {
                        hits.push(Hit {
                            sign,
                            offset: before.len(),
                            line: text.line_at(before.len()),
                            text: spelling.quoted(),
                        });
                    }
                }
            }
        }
        hits.sort_by_key(|hit| hit.offset);
        hits
    }
}

/// A match of a sign's pattern, in its place.
struct Spelling<'a> {
    before: &'a [u8],
    found: &'a [u8],
    after: &'a [u8],
    language: Language,
}

impl Spelling<'_> {
    /// As a message names it.
    fn quoted(&self) -> String {
        String::from_utf8_lossy(self.found)
            .trim_end_matches(['(', ')', ',', ';', '}', ' ', '\n', '\'', '"', '`'])
            .to_owned()
    }

    /// Tells a use from a definition, a method of the same name, and a longer name.
    fn is_use(&self, sign: Sign, starts_processes: impl Fn() -> bool) -> bool {
        let is_defined = self.follows(&["def ", "function ", "fn ", "func ", "async "]);
        if is_defined || (self.ends_longer_name() && sign != Sign::Decode) {
            return false;
        }
        let is_javascript = matches!(self.language, Language::JavaScript | Language::Other);
        let is_global = !self.is_method();
        match (sign, self.found) {
            (Sign::Network, b"fetch(") => {
                is_javascript && is_global && !self.is_method_definition()
            }
            (Sign::Eval, b"exec(") | (Sign::Process, b"system(") => {
                !is_javascript && is_global && self.language != Language::Rust
            }
            (Sign::Eval, b"Function(") => is_javascript && is_global && !self.finds_global_object(),
            (Sign::Eval, b"eval(") => {
                is_global
                    && !self.is_method_definition()
                    && !matches!(self.language, Language::Rust | Language::Go)
            }
            // Alone, these are mostly a regular expression's method and a task.
            (Sign::Process, b"exec(" | b"spawn(") => {
                is_javascript && (self.is_on_child_process() || (is_global && starts_processes()))
            }
            // Asking whether one name is set reads nothing.
            (Sign::Environment, found) => {
                found.ends_with(b"(") || !self.follows(&["' in ", "\" in "])
            }
            _ => true,
        }
    }

    fn follows(&self, endings: &[&str]) -> bool {
        endings
            .iter()
            .any(|ending| self.before.ends_with(ending.as_bytes()))
    }

    fn ends_longer_name(&self) -> bool {
        let is_in_name =
            |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'#');
        self.found.first().is_some_and(is_in_name) && self.before.last().is_some_and(is_in_name)
    }

    fn is_method(&self) -> bool {
        self.follows(&[".", "::", "->"])
            && !self.follows(&["window.", "globalThis.", "global.", "builtins."])
    }

    fn is_on_child_process(&self) -> bool {
        self.follows(&[
            "child_process.",
            "child_process').",
            "child_process\").",
            "cp.",
            "childProcess.",
        ])
    }

    /// Old bundles do so with `Function("return this")`.
    fn finds_global_object(&self) -> bool {
        matches!(self.after, [_quote, code @ ..] if code.starts_with(b"return this"))
    }

    /// `name(arguments) {` or `name(argument: Type`
    fn is_method_definition(&self) -> bool {
        const LONGEST_PARAMETERS: usize = 200;
        let start = &self.after[..self.after.len().min(LONGEST_PARAMETERS)];
        let name_length = start
            .iter()
            .take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'_')
            .count();
        let has_type =
            matches!(&start[name_length..], [b':', ..] | [b'?', b':', ..]) && name_length > 0;
        let closing = start
            .iter()
            .position(|byte| matches!(byte, b'(' | b')' | b'\'' | b'"' | b'`'));
        has_type
            || closing.is_some_and(|at| {
                start[at] == b')' && start[at + 1..].trim_ascii_start().starts_with(b"{")
            })
    }
}
