//! No kind of depth may overflow the stack, which would abort these tests.

use crate::code::javascript::FRONTEND;
use crate::code::program::Unparsed;

/// What stands first, and what is then repeated. The parser goes all the way down before it misses the end.
const SCRIPT_NESTINGS: [(&str, &str); 43] = [
    ("", "("),
    ("", "["),
    ("", "{"),
    ("x=", "{a:"),
    ("x=", "{["),
    ("x=", "{..."),
    ("x=", "{a(){x="),
    ("", "[..."),
    ("", "a("),
    ("", "a["),
    ("", "a?.("),
    ("", "new a("),
    ("", "import("),
    ("", "`${"),
    ("", "a`${"),
    ("", "!"),
    ("", "~"),
    ("", "+-"),
    ("", "++"),
    ("", "new "),
    ("", "void "),
    ("", "await "),
    ("function*f(){", "yield "),
    ("", "a="),
    ("", "a**"),
    ("", "a?"),
    ("", "a?a:"),
    ("", "a=>"),
    ("", "async a=>"),
    ("", "a=>{"),
    ("", "a:"),
    ("", "do "),
    ("", "if(a);else "),
    ("", "for(;;)"),
    ("", "function a(){"),
    ("x=", "class extends "),
    ("x=", "class{a="),
    ("x=", "@("),
    ("let ", "["),
    ("let ", "{a:"),
    ("", "<a>"),
    ("", "<>{"),
    ("", "<a b="),
];
const TYPE_NESTINGS: [(&str, &str); 17] = [
    ("type a=", "("),
    ("type a=", "["),
    ("type a=", "{a:"),
    ("type a=", "{["),
    ("type a=", "{[a in "),
    ("type a=", "{a("),
    ("type a=", "a<"),
    ("type a=", "a["),
    ("type a=", "keyof "),
    ("type a=", "()=>"),
    ("type a=", "`${"),
    ("type a=", "a extends a?a:"),
    ("type a=", "? "),
    ("type a=", "this is "),
    ("namespace ", "a."),
    ("", "namespace a{"),
    ("", "declare "),
];
/// The parser loops over these, and the tree is deep all the same.
const CHAINS: [(&str, &str); 6] = [
    ("a", ".a"),
    ("a", "()"),
    ("a", "[a]"),
    ("a", "``"),
    ("a", "?.a"),
    ("import a=a", ".a"),
];
const LEVELS: usize = 100_000;

fn outcome(path: &str, text: &str) -> Option<Unparsed> {
    FRONTEND.parse(text, &path.into()).err()
}

/// The closing brackets in the comments hide the depth from a count of brackets.
fn check_nestings(path: &str, nestings: &[(&str, &str)]) {
    for (start, level) in nestings {
        let levels = format!("{}/*{}*/", level.repeat(100), ")".repeat(200));
        let text = format!("{start}{}", levels.repeat(LEVELS / 100));
        assert!(outcome(path, &text).is_some(), "{level}");
    }
}

#[test]
fn scripts_nest_without_overflow() {
    check_nestings("a.mjs", &SCRIPT_NESTINGS);
}

#[test]
fn types_nest_without_overflow() {
    check_nestings("a.ts", &TYPE_NESTINGS);
}

#[test]
fn a_valid_file_can_be_too_deep() {
    for (start, link) in CHAINS {
        let text = format!("{start}{}", link.repeat(LEVELS));
        assert_eq!(outcome("a.ts", &text), Some(Unparsed::TooDeep), "{link}");
    }
    for (open, close) in [
        ("[", "]"),
        ("{", "}"),
        ("<a>", "</a>"),
        ("!", ""),
        ("a=>", ""),
        ("a:", ""),
        ("a.then(function(){", "})"),
    ] {
        let text = format!("{}a{}", open.repeat(5000), close.repeat(5000));
        assert_eq!(outcome("a.js", &text), Some(Unparsed::TooDeep), "{open}");
    }
    assert_eq!(
        outcome("a.js", &"(".repeat(LEVELS)),
        Some(Unparsed::TooDeep)
    );
}

#[test]
fn a_long_flat_chain_is_not_deep() {
    for link in ["a+", "a||", "a&&", "a,", "a?a:", "if(a);else "] {
        let text = format!("{}fetch(u)", link.repeat(LEVELS));
        let uses = FRONTEND
            .parse(&text, &"a.ts".into())
            .map(|program| program.uses.len());
        assert_eq!(uses, Ok(1), "{link}");
    }
}

#[test]
fn nested_guesses_are_given_up() {
    for (level, count) in [
        ("(a=", 5000),
        ("({a=", 5000),
        ("async(a,b=", 5000),
        ("a<", LEVELS),
        ("a?(a):b=>", 5000),
        ("f<(a=", 40),
        ("f<{[", 40),
        ("(a=/*)*/", 20_000),
        ("f<(a=/*)>*/", 60),
    ] {
        assert!(outcome("a.ts", &level.repeat(count)).is_some(), "{level}");
    }
}

#[test]
fn a_tree_above_the_ceiling_means_too_deep_and_dense_code_fits() {
    let guesses = format!("{}a{}", "(a=/*)*/".repeat(1500), "/*(*/)".repeat(1500));
    assert_eq!(outcome("a.js", &guesses), Some(Unparsed::TooDeep));
    for dense in ["a;", "1,", "a.b,", "[],"] {
        assert_eq!(
            outcome("a.js", &format!("{}a", dense.repeat(LEVELS))),
            None,
            "{dense}"
        );
    }
}
