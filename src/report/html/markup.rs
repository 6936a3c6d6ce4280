//! Rows of spans as HTML, and what must not be in a page that is passed on.

use std::sync::LazyLock;

use askama::Template;
use askama::filters::HtmlSafe;
use regex::bytes::Regex;

use crate::analysis::findings::{Finding, Rule};
use crate::base::text;
use crate::fetch::without_secrets;
use crate::view::{Background, ColorDepth, Role, Roles, Strip, Theme, ThemeName};

/// Those inside code are short, because a page has very many. The tint of a whole line needs none.
const CLASSES: [(Role, &str); 23] = [
    (Role::Gap, "shrunk"),
    (Role::Strong, "strong"),
    (Role::Dim, "dim"),
    (Role::Faint, "dim"),
    (Role::Accent, "accent"),
    (Role::Added, "added"),
    (Role::Removed, "removed"),
    (Role::Changed, "changed"),
    (Role::Renamed, "renamed"),
    (Role::High, "high"),
    (Role::Medium, "medium"),
    (Role::Low, "low"),
    (Role::Note, "noted"),
    (Role::Comment, "c"),
    (Role::String, "s"),
    (Role::Number, "n"),
    (Role::Keyword, "k"),
    (Role::Function, "fn"),
    (Role::Type, "t"),
    (Role::Key, "y"),
    (Role::AddedWord, "w"),
    (Role::RemovedWord, "w"),
    (Role::Escape, "escape"),
];

/// Only its having colours matters: the style sheet chooses them.
pub static THEME: LazyLock<Theme> =
    LazyLock::new(|| Theme::load(ThemeName::Dark, ColorDepth::True, Background::Dark));

#[derive(Template, Clone, Default)]
#[template(path = "strip.html")]
pub struct Marked(pub Strip);

impl HtmlSafe for Marked {}

/// What a template has made, and so has escaped.
pub struct Markup(String);

impl Markup {
    pub fn of(template: &impl Template) -> std::io::Result<Self> {
        Ok(Markup(
            template.render().map_err(askama::Error::into_io_error)?,
        ))
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.0.into_bytes()
    }

    pub fn as_bytes(&self) -> &[u8] {
        self.0.as_bytes()
    }
}

impl std::fmt::Display for Markup {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&self.0)
    }
}

impl HtmlSafe for Markup {}

impl Marked {
    pub fn of(text: &str, roles: impl Into<Roles>) -> Self {
        Marked(Strip::of(text, roles))
    }

    pub fn is_empty(&self) -> bool {
        self.0.text().is_empty()
    }

    fn spans(&self) -> impl Iterator<Item = (&str, String)> {
        self.0.spans().map(|(text, roles)| (text, classes(roles)))
    }
}

fn classes(roles: Roles) -> String {
    let own = CLASSES.iter().filter(|(role, _)| roles.has(*role));
    Vec::from_iter(own.map(|(_, class)| *class)).join(" ")
}

/// For what this machine had a say in, such as an error or a lockfile's entry: without logins, and
/// with only the last name of a path that leaves the project.
pub fn discreet(strip: &Strip) -> Marked {
    let mut kept = Strip::default();
    for (text, roles) in strip.spans() {
        kept.push(&without_folders(&without_secrets(text)), roles);
    }
    Marked(kept)
}

/// One about a file quotes the package, which is its evidence and stays.
pub fn discreet_finding(finding: &Finding) -> Finding {
    let mut finding = finding.clone();
    if finding.path.is_none() || finding.rule == Rule::NotInspected {
        finding.message = without_folders(&without_secrets(&finding.message));
    }
    finding
}

fn without_folders(text: &str) -> String {
    static FOLDERS: LazyLock<Regex> = LazyLock::new(|| {
        // A folder's name may hold a space, so the path runs to the last slash before its sentence goes on.
        text::pattern(
            r#"(^|[ '"`(=]|(?:file|link|portal):(?://)?)(?:/|~/|\.\./|[A-Za-z]:\\)(?:[^ '"`/\\:,;]+(?: [^ '"`/\\:,;]+)*[/\\])*"#,
        )
    });
    let shorten = |found: &regex::bytes::Captures<'_>| match &found[0][found[1].len()..] {
        b"/" => found[0].to_vec(),
        _ => [&found[1], "…/".as_bytes()].concat(),
    };
    String::from_utf8_lossy(&FOLDERS.replace_all(text.as_bytes(), shorten)).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_outside_the_project_keeps_only_its_name() {
        for (text, kept) in [
            ("/home/ada l/.cache/a.tgz: denied", "…/a.tgz: denied"),
            (
                "see '/var/log/npm/1.log', or lib/a.js",
                "see '…/1.log', or lib/a.js",
            ),
            (
                "file:../../secret/a → file:///srv/b/c",
                "file:…/a → file://…/c",
            ),
            (r"in C:\Users\ada\a.whl", "in …/a.whl"),
            (
                "1 / 2 of https://example.invalid/a/b",
                "1 / 2 of https://example.invalid/a/b",
            ),
        ] {
            assert_eq!(without_folders(text), kept);
        }
    }
}
