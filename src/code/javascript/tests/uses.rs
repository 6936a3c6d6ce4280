//! Each sample is paired with the names of its uses. `a<b` is a use of `a` that is fed by `b`.

use crate::code::javascript::SYNTAX;
use crate::code::program::{Sign, Unparsed, Use};

fn uses(path: &str, text: &str) -> Vec<Use> {
    let program = (SYNTAX.program)(text, &path.into());
    program
        .unwrap_or_else(|reason| panic!("{reason}: {text}"))
        .uses
}

fn described(found: &Use) -> String {
    match &found.fed_by {
        Some(source) => format!("{}<{}", found.name, source.name),
        None => found.name.clone(),
    }
}

fn check(path: &str, samples: &[(&str, &str)]) {
    let mut faults = Vec::new();
    for &(text, expected) in samples {
        let found = uses(path, text);
        let names: Vec<String> = found.iter().map(described).collect();
        if names.join(" ") != expected {
            faults.push(format!("{text}\n  has {names:?}"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn modules_are_followed_however_they_are_loaded() {
    let samples = [
        "const h = require('node:https'); h.get(u)",
        "const { get: g = null, ...rest } = require('https'); g(u)",
        "let g; ({ get: g } = require('https')); g(u)",
        "import h from 'https'; h.get(u)",
        "import * as h from 'https'; h?.get?.(u)",
        "import { get as g } from 'https'; export default g(u)",
        "const h = await import('https'); h.default.get(u)",
        "import('https').then(({ get }) => get(u))",
        "const r = require; r('ht' + 'tps')['g' + 'et'](u)",
        "require(['ht', 'tps'].join('')).get(u)",
        r"require('\x68ttps').get(u)",
        "require(`https`).get(u)",
        "process.mainModule.require('https').get(u)",
        "process.getBuiltinModule('https').get(u)",
        "import { createRequire as c } from 'module'; const r = c(import.meta.url); r('https').get(u)",
        "eval('require')('https').get(u)",
        "function f() { h.get(u) } { var h = require('https') } return f()",
        "class A { #h = require('https'); run() { this.#h.get(u) } }",
        "function A() { this.h = require('https') } A.prototype.f = function () { this.h.get(u) }",
        "global['r'] = require; r('https').get(u)",
        "const h = ok && require('https') || null; h.get(u)",
    ];
    check("a.js", &samples.map(|text| (text, "https.get")));
}

#[test]
fn the_wrappers_of_compilers_and_bundlers_are_seen_through() {
    let samples = [
        "const h_1 = __importDefault(require('https')); (0, h_1.default.get)(u)",
        "function _h() { const data = _interop(require('https')); _h = function () { return data }; return data } _h().get(u)",
        "const h = yield_(function* () { (yield Promise.resolve().then(() => __importStar(require('https')))).get(u) })",
        "var __require = (x => typeof require !== 'undefined' ? require : x)(function () {}); __toESM(__require('https'), 1).get(u)",
        "!function (g, f) { typeof exports == 'object' ? f(exports, require('https')) : f(g.x = {}, g.y) }(this, function (e, t) { t.get(u) })",
        "(function (h) { h.get(u) }).call(this, require('https'))",
        "var m = { 1: [function (require, module) { require('https').get(u) }, {}] }",
        "var m = { 687: e => { 'use strict'; e.exports = require('https') }, 2(e, t, n) { var r = n(687), o = n.n(r); o().get(u) } }",
        "boot([function (e, t, n) { n(1).get(u) }, function (e) { e.exports = require('https') }])",
        "var m = { x: e => e.exports = require('https') }; (await Promise.resolve().then(n.t.bind(n, 'x', 23))).get(u)",
    ];
    check("a.js", &samples.map(|text| (text, "https.get")));
}

#[test]
fn a_call_is_found_wherever_it_stands() {
    let samples = [
        "globalThis.fetch(u)",
        "(function (root) { root.fetch(u) })(this)",
        "fetch.call(null, u)",
        "fetch.apply(null, [u])",
        "const f = window.fetch.bind(window); f(u)",
        "Reflect.apply(fetch, null, [u])",
        "Reflect.get(self, 'fetch')(u)",
        "fetch`u`",
        r"\u0066etch(u)",
        "function f(a = fetch(u)) { var fetch }",
        "{ let fetch } fetch(u)",
        "(function fetch() {}); fetch(u)",
        "const { [fetch(u)]: a } = b",
        "[a[fetch(u)] = 1] = b",
        "a[fetch(u)]++",
        "x = { [fetch(u)]: 1 }",
        "x = `${fetch(u)}`",
        "class A extends fetch(u) {}",
        "class A { static { fetch(u) } }",
        "class A { [fetch(u)]() {} }",
        "class A { @fetch(u) a }",
        "for (a[fetch(u)] of b);",
        "try {} catch ({ a = fetch(u) }) {}",
        "switch (a) { case typeof fetch(u) < 1: }",
        "x = <a.b c={<>{fetch(u)}</>} />",
        "import(a, fetch(u))",
        "#!/usr/bin/env node\nnew.target; fetch(u)",
    ];
    check("notes.txt", &samples.map(|text| (text, "fetch")));
}

#[test]
fn near_misses_are_no_uses() {
    let samples = [
        "function fetch(key) {} fetch(1)",
        "fetch(1); var fetch = key => key",
        "import fetch from './cache.js'; fetch(1)",
        "function f({ fetch }) { fetch(1) }",
        "cache.fetch(1); class A { f() { this.fetch(1) } }",
        "class A { f = () => this.fetch(1) }",
        "const cp = require('child_process'); /x/.exec(s)",
        "// fetch(u)\nx = 'eval(a)'",
        "x = typeof fetch == 'function' && 'A' in process.env",
        "process.env.A = 'b'",
        "const root = Function('return this')()",
        "new (Function.bind.apply(Parent, list))()",
        "Function.prototype.toString.call(f); Function.call.bind(f)",
        "Buffer.from(s, 'utf8').toString('base64')",
        "String.fromCharCode(high, low)",
        "fs.readFileSync(p); fs.openSync(p, 'r')",
        "new https.Agent(); axios.create({}); new XMLHttpRequest()",
    ];
    check("a.js", &samples.map(|text| (text, "")));
}

#[test]
fn the_environment_is_read_whole_or_by_name() {
    check(
        "a.js",
        &[
            ("x = process.env?.HOME", "process.env[HOME]"),
            (
                "const { env: { A, B: b } } = process",
                "process.env[A] process.env[B]",
            ),
            (
                "import { env } from 'node:process'; env[name]",
                "process.env[…]",
            ),
            ("x = JSON.stringify(process.env)", "process.env"),
            ("x = { ...process.env }", "process.env"),
            ("options.body = process.env", "process.env"),
            ("for (const name in process.env);", "process.env"),
            ("has.call(process.env, 'A')", "process.env[…]"),
            ("Deno.env.get('A'); Bun.env.B", "Deno.env.get[A] Bun.env[B]"),
        ],
    );
}

#[test]
fn what_is_decoded_or_downloaded_is_followed_to_where_it_runs() {
    check(
        "a.js",
        &[
            (
                "const c = Buffer.from(s, 'base64').toString(); (0, eval)(c)",
                "Buffer.from eval<Buffer.from",
            ),
            ("new Function(`return ${atob(s)}`)()", "Function<atob atob"),
            (
                "(async () => {}).constructor(atob(s))()",
                "Function<atob atob",
            ),
            (
                "eval(parts.map(part => atob(part)).join(''))",
                "eval<atob atob",
            ),
            (
                "eval(String.fromCharCode(109, 97, 114, 107))",
                "eval<fromCharCode fromCharCode",
            ),
            (
                "fetch(u).then(r => r.text()).then(eval)",
                "fetch eval<fetch",
            ),
            (
                "https.get(u, r => { let s = ''; r.on('data', d => s += d).on('end', () => eval(s)) })",
                "https.get eval<https.get",
            ),
            (
                "const load = () => new Promise(done => https.get(u, r => r.on('data', d => done(d)))); eval(await load())",
                "https.get eval<https.get",
            ),
            (
                "const d = crypto.createDecipheriv(a, k, i); new module.constructor()._compile(d.update(s) + d.final(), '')",
                "crypto.createDecipheriv (…)._compile<crypto.createDecipheriv",
            ),
            ("let c = s; c = atob(c); eval(c)", "atob eval<atob"),
            ("const same = atob(s) === t; eval(same)", "atob eval"),
        ],
    );
}

#[test]
fn clients_and_helpers_are_known() {
    check(
        "a.js",
        &[
            (
                "const run = require('util').promisify(require('child_process').exec); run(c)",
                "child_process.exec",
            ),
            (
                "import { writeFile } from 'node:fs/promises'; writeFile(p, s)",
                "fs.promises.writeFile",
            ),
            (
                "const client = require('axios').create({}); client.post(u)",
                "axios.post",
            ),
            (
                "const socket = new (require('net').Socket)(); socket.connect(1)",
                "net.Socket().connect",
            ),
            ("import { $ } from 'bun'; await $`marker`", "Bun.$"),
            ("require('./build/marker.node')", "./build/marker.node"),
        ],
    );
}

#[test]
fn types_give_nothing_and_hide_nothing() {
    check(
        "a.ts",
        &[
            (
                "import h = require('https'); import g = h.get; g(<string>u)",
                "https.get",
            ),
            ("declare const fetch: any; (fetch as any)!<T>(u)", "fetch"),
            ("export declare function fetch(): void; fetch(u)", "fetch"),
            (
                "import type { fetch } from 'a'; interface eval {} fetch(u); eval(a)",
                "fetch eval",
            ),
            (
                "namespace A.B { var fetch } enum C { D = fetch(u) }",
                "fetch",
            ),
            (
                "class A { constructor(private h = require('https')) {} f(@eval(a) b) { this.h.get(u) } }",
                "eval https.get",
            ),
            (
                "type A = typeof process.env.A; let b: ReturnType<typeof fetch>",
                "",
            ),
        ],
    );
    check(
        "a.tsx",
        &[("const a = <T,>(b: T) => <p>{fetch(b)}</p>", "fetch")],
    );
    check(
        "a.d.ts",
        &[("export const a: number", ""), ("fetch(u)", "fetch")],
    );
}

#[test]
fn a_use_lies_at_its_last_name() {
    let text = "https\n  .request(options)\n  .end(process.env.NPM_TOKEN)";
    let places: Vec<_> = uses("a.js", text)
        .iter()
        .map(|found| (found.sign, Some(found.offset)))
        .collect();
    assert_eq!(
        places,
        [
            (Sign::Network, text.find("request")),
            (Sign::Secret, text.find("NPM_TOKEN"))
        ]
    );
}

#[test]
fn a_syntax_error_is_not_passed_over() {
    for text in ["fetch(u", "let a: number = 1", "a b"] {
        assert_eq!(
            (SYNTAX.program)(text, &"a.js".into()).err(),
            Some(Unparsed::Invalid),
            "{text}"
        );
    }
}
