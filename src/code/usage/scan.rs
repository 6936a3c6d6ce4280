//! Finds uses by their spelling: calls, never imports or comments.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::site::Site;

use crate::base::text::pattern;
use crate::code::program::Sign;
use crate::code::{Language, SourceText};

const NETWORK: &str = r#"(?x)
    fetch\( | https?\.(get|request)\( | https?['"]\)\.(get|request)\( | (net|tls)['"]?\)?\.(connect|createConnection)\(
  | XMLHttpRequest\( | WebSocket\( | sendBeacon\( | axios(\.(get|post|put|request))?\( | dns\.(lookup|resolve\w*)\(
  | urlopen\( | urlretrieve\( | (requests|httpx|urllib3)\.(get|post|put|request)\( | HTTPS?Connection\(
  | socket\.(socket|create_connection)\( | \.(get|post|put)\(\s*f?['"`]https?://
  | reqwest::(blocking::)?(get|Client::new)\( | ureq::(get|post|put)\( | TcpStream::connect\(
  | ([sS]ession|Session\(\))\.(post|put)\( | Net::HTTP\.(get|post|start|new)\w* | URI\.open\( | http\.(Get|Post|PostForm)\( | net\.Dial\(
  | (curl|wget)\x20[^\n]{0,60}https?:// | Invoke-WebRequest\x20 | DownloadString\("#;
const CREDENTIALS: &str = r#"(?x)
    \.ssh[/'"] | id_(rsa|ed25519) | \.aws[/'"] | \.(npmrc|pypirc|netrc|git-credentials)['"`] | /etc/(passwd|shadow)
  | \.kube/config | \.docker/config | \.cargo/credentials | wallet\.dat"#;
const SECRET: &str = r#"(?x)
    (process\.env[.\[] | environ(\.get\(|\[) | [gG]etenv\( | env::var\( | ENV\[) ['"]?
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
  | decode64\( | base64_decode\( | base64\x20(-d|--decode)"#;
const ESCAPED_DATA: &str = r"(\\x[0-9a-fA-F]{2}){12}";

struct Clue {
    sign: Sign,
    pattern: LazyLock<Regex>,
}

static CREDENTIALS_CLUE: Clue = Clue {
    sign: Sign::Credentials,
    pattern: LazyLock::new(|| pattern(CREDENTIALS)),
};
static ESCAPED_DATA_CLUE: Clue = Clue {
    sign: Sign::Decode,
    pattern: LazyLock::new(|| pattern(ESCAPED_DATA)),
};
static CALL_CLUES: [Clue; 6] = [
    Clue {
        sign: Sign::Network,
        pattern: LazyLock::new(|| pattern(NETWORK)),
    },
    Clue {
        sign: Sign::Secret,
        pattern: LazyLock::new(|| pattern(SECRET)),
    },
    Clue {
        sign: Sign::Environment,
        pattern: LazyLock::new(|| pattern(ENVIRONMENT)),
    },
    Clue {
        sign: Sign::Eval,
        pattern: LazyLock::new(|| pattern(EVAL)),
    },
    Clue {
        sign: Sign::Process,
        pattern: LazyLock::new(|| pattern(PROCESS)),
    },
    Clue {
        sign: Sign::Decode,
        pattern: LazyLock::new(|| pattern(DECODE)),
    },
];

#[derive(Clone, Copy)]
pub struct Scan<'a> {
    pub text: &'a SourceText,
    pub language: Language,
}

impl Scan<'_> {
    pub fn lines(self, lines: &[Range<u32>]) -> Vec<Site> {
        let bytes =
            |lines: &Range<u32>| self.text.offset_of(lines.start)..self.text.offset_of(lines.end);
        let clues = CALL_CLUES
            .iter()
            .chain([&CREDENTIALS_CLUE, &ESCAPED_DATA_CLUE]);
        let within: Vec<_> = lines.iter().map(bytes).collect();
        self.outside_comments(self.find(clues, &within))
    }

    /// The strings that are run.
    pub fn scripts(self, scripts: &[Range<usize>]) -> Vec<Site> {
        self.find(CALL_CLUES.iter(), scripts)
    }

    pub fn credentials(self) -> Vec<Site> {
        self.everywhere(&CREDENTIALS_CLUE)
    }

    pub fn escaped_data(self) -> Vec<Site> {
        self.everywhere(&ESCAPED_DATA_CLUE)
    }

    fn everywhere(self, clue: &Clue) -> Vec<Site> {
        let whole = 0..self.text.as_str().len();
        self.outside_comments(self.find([clue].into_iter(), &[whole]))
    }

    fn outside_comments(self, mut sites: Vec<Site>) -> Vec<Site> {
        sites.retain(|site| !self.text.regions().is_comment(site.offset));
        sites
    }

    fn find<'c>(self, clues: impl Iterator<Item = &'c Clue>, within: &[Range<usize>]) -> Vec<Site> {
        let content = self.text.as_str().as_bytes();
        let starts_processes =
            std::cell::LazyCell::new(|| self.text.as_str().contains("child_process"));
        let mut sites = Vec::new();
        for clue in clues {
            for range in within {
                let Some(searched) = content.get(range.clone()) else {
                    continue;
                };
                for found in clue.pattern.find_iter(searched) {
                    let (before, rest) = content.split_at(range.start + found.start());
                    let spelling = Spelling {
                        before,
                        found: found.as_bytes(),
                        after: &rest[found.len()..],
                        language: self.language,
                    };
                    if spelling.is_use(clue.sign, || *starts_processes) {
                        sites.push(Site::new(
                            self.text,
                            clue.sign,
                            spelling.quoted(),
                            before.len(),
                        ));
                    }
                }
            }
        }
        sites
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
            .trim_matches(['(', ')', ',', ';', '}', ' ', '\n', '\'', '"', '`'])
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
