use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::base::side::Pair;
use crate::base::text::Rendering;
use crate::code::program::Unparsed;

fn formatted(old: &str, new: &str) -> Result<Pair<String>, Unparsed> {
    let path = "a.min.js".into();
    let both = crate::code::format_minified(Pair::new(old, new), Pair::new(&path, &path))?;
    Ok(both.map(|rendering| rendering.finish().text.as_str().to_owned()))
}

/// The part of each line that is compared.
fn compared(old: &str, new: &str) -> Pair<Vec<String>> {
    let path = "a.min.js".into();
    let both = crate::code::format_minified(Pair::new(old, new), Pair::new(&path, &path)).unwrap();
    both.map(Rendering::finish).map(|rendered| {
        let lines = rendered.text.whole_lines().zip(&rendered.margins);
        lines
            .map(|(line, margins)| String::from_utf8_lossy(margins.between(line)).into_owned())
            .collect()
    })
}

fn differs(old: &str, new: &str) -> bool {
    compared(old, new).differs()
}

/// The old lines that the new version does not have.
fn lost_lines(old: &str, new: &str) -> Vec<String> {
    let Pair { mut old, new } = compared(old, new);
    old.retain(|line| !new.contains(line));
    old
}

#[test]
fn each_statement_has_a_line_and_each_token_is_as_written() {
    let text = "/*! a\n b */!function(e){'use strict';var t=0x10,n=e?-t:t- -1;if(t)e++,(n=`a${t}\nb`);else{/*@x*/e(1 .a,/[/]/g)}}()//end";
    assert_eq!(
        formatted("", text).unwrap().new,
        "/*! a\n b */\n!function(e) {\n  'use strict';\n  var t = 0x10,\n    n = e ? -t : t - -1;\n  if (t) e++,\n    (n = `a${t}\nb`);\n  \
         else {\n    /*@x*/ e(1 .a, /[/]/g)\n  }\n}()\n//end\n"
    );
}

#[test]
fn short_lists_inside_a_statement_stay_on_its_line() {
    let body = "g(1,2,3,4,5,6,7,8,9),".repeat(3);
    let text = format!(
        "for(var a=0,b=1;;a++,b--)switch(a){{case 1:return a&&(b=1,b);default:f({{x:1,y(){{{body}z}}}});break}}"
    );
    let call = "g(1, 2, 3, 4, 5, 6, 7, 8, 9),";
    assert_eq!(
        Vec::from_iter(formatted("", &text).unwrap().new.lines().map(str::trim)),
        [
            "for (var a = 0, b = 1;; a++, b--) switch (a) {",
            "case 1: return a && (b = 1, b);",
            "default:",
            "f({x: 1, y() {",
            call,
            call,
            call,
            "z",
            "}});",
            "break",
            "}",
        ]
    );
    let long = formatted("", &format!("a&&({body}z)")).unwrap().new;
    assert_eq!(long.lines().count(), 4);
}

#[test]
fn what_is_appended_leaves_the_line_before_it_unchanged() {
    let members = "a:1,b:2,c:3,d:4,e:5,f:6,g:7";
    for (old, new) in [
        ("{f()}", "{f();g()}"),
        ("switch(a){case 1:f();g()}", "switch(a){case 1:f();g();h()}"),
        (
            &*format!("x={{{members}}}"),
            &*format!("x={{{members},h:8}}"),
        ),
    ] {
        assert_eq!(lost_lines(old, new), [""; 0], "{new}");
    }
}

#[test]
fn a_separator_counts_where_it_decides_what_runs() {
    for (old, new, lost) in [
        ("a;(b)", "a//c\n(b)", "a"),
        ("if(a)b;c", "if(a)b,c", "if (a) b"),
        ("if(a);b", "if(a)//c\nb", "if (a)"),
        ("var a;b=1", "var a,b=1", "var a"),
    ] {
        assert_eq!(lost_lines(old, new), [lost], "{new}");
    }
}

#[test]
fn the_new_version_keeps_its_names_unless_a_pair_clashes() {
    for (old, new) in [
        (
            "f(a=>{try{a()}catch(a){g(a)}})",
            "f(a=>{try{a()}catch(a){g(a)}})",
        ),
        (
            "f(()=>{function a(a){a()}a()})",
            "f(()=>{function a(a){a()}a()})",
        ),
        ("f(()=>{var a=1;g(b=>{h(b);a()})})", "f(()=>{g(a=>{h(a)})})"),
    ] {
        assert!(!formatted(old, new).unwrap().new.contains('$'), "{old}");
    }
}

#[test]
fn local_names_and_layout_do_not_count() {
    for (old, new) in [
        (
            "f(function(a,b){return a-b})",
            "f( function ( b , a ) {\n return b - a } )",
        ),
        (
            "f(a=>{let{x:b}=a;return{y:b}})",
            "f(b=>{let{x:a}=b;return{y:a}})",
        ),
        ("f(a=>({a}))", "f(b=>({a:b}))"),
        ("f(()=>{g();});", "f(()=>{g()})"),
        (
            "import{a}from'x';export{a}",
            "import{a as b}from'x';export{b as a}",
        ),
        (
            "var a=require('x');exports.y=a",
            "var b=require('x');exports.y=b",
        ),
        (
            "f(a=>{try{g(a)}catch(b){g(b)}})",
            "f(b=>{try{g(b)}catch(b){g(b)}})",
        ),
    ] {
        assert!(!differs(old, new), "{old}: {:?}", formatted(old, new));
    }
}

#[test]
fn whatever_can_change_the_program_counts() {
    for (old, new) in [
        (
            "f(function(a,b){return a-b})",
            "f(function(a,b){return b-a})",
        ),
        ("f(a=>b=>a)", "f(a=>a=>a)"),
        ("try{}catch({x:a=b}){f(a)}", "try{}catch({x:b=b}){f(b)}"),
        ("f(()=>{function a(b){a()}})", "f(()=>{function a(a){a()}})"),
        ("f(function(g=()=>a){var a})", "f(function(g=()=>b){var b})"),
        (
            "f((a,b)=>function(g=a){var a})",
            "f((a,b)=>function(g=b){var b})",
        ),
        ("f(a=>b)", "f(b=>b)"),
        ("f(a=>({a}))", "f(b=>({b}))"),
        ("f(({a})=>a)", "f(({b})=>b)"),
        ("f(a=>({a}=g()))", "f(b=>({b}=g()))"),
        ("f(a=>a.a)", "f(b=>b.b)"),
        ("var a=1", "var b=1"),
        (
            "var a=1;typeof module<'u'&&(module.exports=a)",
            "var b=1;typeof module<'u'&&(module.exports=b)",
        ),
        ("export var a=1", "export var b=1"),
        ("export function a(){}", "export function b(){}"),
        ("var a;export{a}", "var b;export{b}"),
        ("import{a}from'x'", "import{b}from'x'"),
        ("f(a=>()=>eval(x))", "f(b=>()=>eval(x))"),
        ("f(a=>{with(x)a})", "f(b=>{with(x)b})"),
        (
            "f(function(){var a;{function a(){}}a()})",
            "f(function(){var b;{function a(){}}b()})",
        ),
        (
            "f(function(){var arguments;return arguments})",
            "f(function(){var a;return a})",
        ),
        ("f(()=>{return a})", "f(()=>{return\na})"),
        ("f(a+ ++b)", "f(a++ +b)"),
        ("f(- -a)", "f(--a)"),
        ("f('a')", "f(\"a\")"),
        ("f(`a b`)", "f(`a  b`)"),
        ("f(/*a*/)", "f(/*b*/)"),
        ("f(<a>b c</a>)", "f(<a>b  c</a>)"),
    ] {
        assert!(differs(old, new) && differs(new, old), "{old}");
    }
}

#[test]
fn a_new_eval_leaves_the_rest_of_its_function_unchanged() {
    let texts = formatted("f(a=>{g(a);})", "f(b=>{g(b);eval(x)})").unwrap();
    assert_eq!(texts.old, texts.new.replace("  eval(x)\n", ""));
}

/// `@0` to `@3` are variables, and `#` is where a further statement stands.
const STATEMENTS: [&str; 7] = [
    "@0=@1>@2?'left':@3;#",
    "if(@0<@1){@2(@3.size,1)}#",
    "for(;@0;)@1+=@2[@3]-2;#",
    "@0({key:@1,other:[@2,@3]});#",
    "@0=function(){return @1&&@2(@3)};#",
    "try{@0(@1)}finally{@2=@3}#",
    "while(@0!==@1)@2=@3*3,log('step');#",
];
const EDITS: [(&str, &str); 8] = [
    (">", ">="),
    ("<", "<="),
    ("'left'", "'lift'"),
    ("!==", "!="),
    (".size", ".sise"),
    ("&&", "||"),
    ("key", "kay"),
    ("-2", "-3"),
];
const VARIABLES: usize = 5;

type Statement = (usize, [usize; 4]);

/// Two functions, one in the other. Variables from `VARIABLES` on are the inner one's.
fn program(statements: &[Statement], names: &[char]) -> String {
    let parameters = |names: &[char]| {
        names
            .iter()
            .map(char::to_string)
            .collect::<Vec<_>>()
            .join(",")
    };
    let mut text = format!(
        "run(function({}){{return function({}){{#}}}})",
        parameters(&names[..VARIABLES]),
        parameters(&names[VARIABLES..2 * VARIABLES])
    );
    for (shape, variables) in statements {
        let mut statement = STATEMENTS[*shape].to_owned();
        for (slot, &variable) in variables.iter().enumerate() {
            statement = statement.replace(&format!("@{slot}"), &names[variable].to_string());
        }
        text = text.replace('#', &statement);
    }
    text.replace('#', "")
}

fn letters() -> impl Strategy<Value = Vec<char>> {
    Just(Vec::from_iter('a'..='l')).prop_shuffle()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(14), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn one_edit_among_renamings_is_always_found(
        statements in prop::collection::vec((0..STATEMENTS.len(), prop::array::uniform4(0..2 * VARIABLES)), 1..12),
        names in [letters(), letters()],
        chosen in any::<prop::sample::Index>(),
        slot in 0..4_usize,
        shift in 1..2 * VARIABLES,
        edit in 0..2 * EDITS.len(),
    ) {
        let old = program(&statements, &names[0]);
        let renamed = program(&statements, &names[1]);
        prop_assert!(!differs(&old, &renamed));

        let edited = match EDITS.get(edit).filter(|(from, _)| renamed.contains(from)) {
            Some((from, to)) => renamed.replacen(from, to, 1),
            None => {
                let mut statements = statements;
                let variable = &mut chosen.get_mut(&mut statements).1[slot];
                *variable = (*variable + shift) % (2 * VARIABLES);
                program(&statements, &names[1])
            }
        };
        prop_assert!(differs(&old, &edited), "{old}\n{edited}");
    }
}
