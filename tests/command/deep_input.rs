//! No depth, and no text that makes a parser backtrack, stops a review or hides a use.

use crate::support::*;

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
const PYTHON_NESTINGS: &[(&str, &str)] = &[
    ("(", ")"),
    ("[')',", "]"),
    ("f(')',", ")"),
    ("{')':", "}"),
    ("f'{", "}'"),
    ("lambda a=", ""),
    ("yield ", ""),
    ("-", ""),
    ("not ", ""),
    ("await ", ""),
    ("lambda:", ""),
    ("a if a else ", ""),
    ("1jif 1jelse ", ""),
    ("f'{')',", "=}'"),
    ("a**", ""),
    ("a+a-", ""),
    ("", ".a"),
    ("", "()"),
    ("", "[0]"),
];
const RUST_NESTINGS: &[(&str, &str)] = &[
    ("(", ")"),
    ("f(\")\",", ")"),
    ("{", "}"),
    ("m![", "]"),
    ("!", ""),
    ("&", ""),
    ("return ", ""),
    ("|a, b| ", ""),
    ("a=", ""),
    ("if a {} else ", ""),
    ("A::<B,", ">"),
    ("a::", ""),
    ("", "+';'"),
    ("", ".a"),
    ("", "?"),
    ("", " as A<B, C>"),
    ("(a,]", ""),
];
const LEVELS: usize = 100_000;

/// Each text is a file that starts with `call`. The use is found whether the file is parsed or only scanned.
fn findings_after(call: &str, extension: &str, texts: impl Iterator<Item = String>) -> String {
    let sandbox = Sandbox::with(&[("a.txt", "")], &[("a.txt", "")]);
    let mut count = 0;
    for text in texts {
        sandbox.write(
            &format!("new/f{count}.{extension}"),
            format!("{call}\n{text}"),
        );
        count += 1;
    }
    let package = sandbox.json("old new --stat");
    assert_eq!(package["capabilities"].as_array().unwrap().len(), count);
    let findings = package["findings"].to_string();
    assert!(!findings.contains("was stopped"), "{findings}");
    findings
}

fn repeated(samples: &[(&str, &str)]) -> impl Iterator<Item = String> {
    let text = |(start, level): &(&str, &str)| format!("{start}{}", level.repeat(LEVELS));
    samples.iter().map(text)
}

fn nested(samples: &[(&str, &str)]) -> impl Iterator<Item = String> {
    let text =
        |(open, close): &(&str, &str)| format!("{}a{}", open.repeat(LEVELS), close.repeat(LEVELS));
    samples.iter().map(text)
}

#[test]
fn javascript_and_typescript() {
    let findings = findings_after("eval(a);", "mjs", repeated(&SCRIPT_NESTINGS));
    assert!(findings.contains("nested too deeply"));
    findings_after(
        "eval(a);",
        "ts",
        repeated(&TYPE_NESTINGS).chain(repeated(&CHAINS)),
    );
}

#[test]
fn python() {
    findings_after("eval(a);", "py", nested(PYTHON_NESTINGS));
}

#[test]
fn rust() {
    let functions = nested(RUST_NESTINGS).map(|body| format!("fn f() {{ {body} }}"));
    findings_after("fn g() { Command::new(a); }", "rs", functions);
}

#[test]
fn a_parser_that_backtracks_without_end_is_stopped() {
    let guesses = [("f<(a=", 40), ("f<(a=/*)>*/", 60), ("(a=", 5000)];
    let texts = guesses.iter().map(|(level, count)| level.repeat(*count));
    assert!(findings_after("eval(a);", "ts", texts).contains("nested too deeply"));
}

#[test]
fn a_long_flat_chain_is_parsed() {
    let links = ["a+", "a||", "a&&", "a,", "a?a:", "if(a);else ", "a;", "[],"];
    let texts = links
        .iter()
        .map(|link| format!("{}a", link.repeat(LEVELS / 10)));
    assert!(!findings_after("eval(a);", "ts", texts).contains("not-inspected"));
}
