use super::Upgrade;
use crate::support::npm_tarball;

#[test]
fn each_condition_of_the_exports_map_stands_alone() {
    let upgrade = Upgrade::npm(
        r#", "exports": {".": {"import": "./m.mjs", "require": "./c.js"}, "./*": "./lib/*.js"«¦, "./inner/*": null»}"#,
        &[
            ("m.mjs", "export const a = 1, b = 1\n"),
            ("c.js", "exports.a = 1\n«exports.b = 1\n¦»"),
            ("lib/inner/d.js", "exports.d = 1\n"),
        ],
    );
    upgrade.judges(&[
        (
            "a.js",
            "require('x').a\nrequire('x').b // BREAKS\nrequire('x/inner/d') // BREAKS\n",
        ),
        ("b.mjs", "import { a, b } from 'x'\n"),
    ]);
}

#[test]
fn require_gives_what_the_module_exports_as_a_whole() {
    let upgrade = Upgrade::npm(
        r#"«¦, "type": "module"»"#,
        &[(
            "index.js",
            "function f() {}\nf.red = 1\n«module.exports = f¦export default f»\n",
        )],
    );
    let on = |node: &str| format!(r#"{{"engines": {{"node": "{node}"}}}}"#);
    upgrade.judges(&[
        (
            "a.js",
            "const f = require('x') // UNSURE\nf() // BREAKS\nf.red // BREAKS\n",
        ),
        ("b.mjs", "import f from 'x'\nf()\nf.red\n"),
    ]);
    upgrade.judges(&[
        ("package.json", &on(">=18")),
        ("a.js", "require('x') // BREAKS\n"),
    ]);
    assert_eq!(
        upgrade.judges(&[("package.json", &on("^24")), ("a.js", "require('x')\n")]),
        "none-found"
    );
}

#[test]
fn declarations_are_read_as_typescript_merges_them() {
    let upgrade = Upgrade::npm(
        r#", "types": "index.d.ts""#,
        &[
            ("index.js", "module.exports = make()\n"),
            (
                "index.d.ts",
                "/// <reference path=\"more.d.ts\" />\ndeclare module 'x' {\n interface Options { a?: 1; «b?: 1; c?: 1¦c: 1» }\n function open(options: Omit<Options, 'c'>): Promise<Doc>\n function need(options: Options): void\n}\n",
            ),
            (
                "more.d.ts",
                "declare module 'x' {\n class Doc { keep(): this; «drop(): void¦» }\n «function Id(): Doc¦class Id {}»\n function over(a: string): void\n «function over(a: string, done: () => void): void¦»\n}\n",
            ),
        ],
    );
    upgrade.judges(&[
        ("settings.ts", "export const settings = { b: 1 }\n"),
        (
            "a.ts",
            "import { open, need, Id, over } from 'x'
import { settings } from './settings'
const doc = await open({ a: 1 })
open(settings) // BREAKS
need({ a: 1 }) // BREAKS
doc.keep().drop() // BREAKS
Id() // BREAKS
over('a')
over('a', () => {}) // BREAKS
",
        ),
        ("b.js", "require('x').over('a', done) // UNSURE\n"),
    ]);
}

#[test]
fn the_code_has_the_last_word_on_what_runs() {
    let upgrade = Upgrade::npm(
        "",
        &[
            ("index.js", "exports.untyped = 1\n«exports.lost = 1\n¦»"),
            (
                "index.d.ts",
                "export const lost: 1\n«export const untyped: 1\n¦»",
            ),
        ],
    );
    assert_eq!(upgrade.breaking(), ["x.lost: ", "x.untyped: "]);
    upgrade.judges(&[
        (
            "a.js",
            "require('x').lost // BREAKS\nrequire('x').untyped\n",
        ),
        ("b.ts", "import { untyped } from 'x' // BREAKS\n"),
    ]);
}

#[test]
fn names_that_are_made_at_run_time_are_not_seen() {
    let code = "function app() {}\nnames.forEach((it) => { app[it] = 1 })\nmodule.exports = app\n«¦// new\n»";
    let upgrade = Upgrade::npm("", &[("index.js", code)]);
    let project = "const x = require('x')\nx.get // UNSURE\nx().listen() // UNSURE\n";
    assert_eq!(upgrade.judges(&[("a.js", project)]), "unknown");
}

#[test]
fn components_and_aliases_are_searched() {
    let upgrade = Upgrade::npm(
        r#", "type": "module""#,
        &[("index.js", "export const a = 1«, b = 1¦»\n")],
    );
    upgrade.judges(&[
        ("A.vue", "<template>\n<p class=\"é\">{{ x.b }} BREAKS</p>\n</template>\n<script setup lang=\"ts\">\nimport * as x from 'x'\nx.a\n</script>\n"),
        ("B.svelte", "<script>\nimport { b } from 'x' // BREAKS\n</script>\n"),
        ("C.astro", "---\nimport { b } from 'other' // BREAKS\n---\n<p/>\n"),
        ("package.json", r#"{"dependencies": {"other": "npm:x@^1"}}"#),
    ]);
}

#[test]
fn floors_and_peers_are_held_against_the_project() {
    let upgrade = Upgrade::npm(
        r#", "engines": {"node": ">=«12¦20»"}, "peerDependencies": {"p": "«^1 || ¦»^2"}"#,
        &[("index.js", "exports.a = 1\n")],
    );
    let manifest = |node: &str, peer: &str| {
        format!("{{\n\"engines\": {{\"node\": {node}}},\n\"dependencies\": {{\"p\": {peer}}}\n}}")
    };
    let impact = |node, peer| upgrade.judges(&[("package.json", &manifest(node, peer))]);
    assert_eq!(impact(r#"">=22""#, r#""^2.1""#), "not-imported");
    assert_eq!(impact(r#"">=18", "BREAKS": "1""#, r#""^2.1""#), "breaks");
    assert_eq!(impact(r#"">=22""#, r#""^1.4", "BREAKS": "1""#), "breaks");
    assert_eq!(upgrade.judges(&[("a.js", "require('x').a\n")]), "unknown");
}

#[test]
fn compiled_code_and_passed_functions_are_judged() {
    let code = "function f() {}\n«module.exports = f¦exports.f = f»\n";
    Upgrade::npm("", &[("index.js", code), ("bin.js", "«1¦»")]).judges(&[(
        "a.js",
        "var x = _interopRequireDefault(require('x'))
;(0, x.default)() // BREAKS
promisify(require('x')) // BREAKS
require.resolve('x/bin') // BREAKS
",
    )]);
}

#[test]
fn exports_are_read_inside_their_wrappers() {
    for (start, end) in [
        ("if (dev) { (function () {", "})() }"),
        ("dev && (function () {", "})()"),
        (
            "(function (root, factory) { factory(exports) })(this, function (exports) {",
            "})",
        ),
    ] {
        let code = format!("{start}\nexports.a = 1\n«exports.b = 1\n¦»{end}\n");
        assert_eq!(
            Upgrade::npm("", &[("index.js", &code)]).breaking(),
            ["x.b: "]
        );
    }
}

#[test]
fn a_literal_chooses_its_overload() {
    let types = "export interface Options { where?: 1 }\n«export function find(id: string): void\n¦»export function find(options: Options): void\n";
    Upgrade::npm("", &[("index.js", "exports.find = (a) => 1"), ("index.d.ts", types)]).judges(&[(
        "a.ts",
        "import { find } from 'x'\nfind({ where: 1 })\nfind('a') // BREAKS\nfind(either) // UNSURE\n",
    )]);
}

#[test]
fn a_package_of_declarations_is_imported_by_the_name_of_what_it_declares() {
    let files = [
        ("index.d.ts", "export const a: 1\n"),
        ("v4.d.ts", "«export const b: 1\n¦»"),
    ];
    let upgrade = Upgrade::of("tgz", &files, |version, _, files| {
        npm_tarball("@types/x", version, "", files)
    });
    upgrade.judges(&[(
        "a.ts",
        "import { a } from 'x'\nimport { b } from 'x/v4' // BREAKS\n",
    )]);
}

#[test]
fn types_alone_do_not_show_that_a_script_cannot_call_a_module() {
    let upgrade = Upgrade::npm(
        "",
        &[
            (
                "index.js",
                "«module.exports = function () {}¦exports.default = make()\nmodule.exports = exports.default»\n",
            ),
            (
                "index.d.ts",
                "declare function x(): void\n«export = x¦export { x as default }»\n",
            ),
        ],
    );
    upgrade.judges(&[("a.js", "require('x')() // UNSURE\n")]);
}

#[test]
fn a_kept_method_is_found_when_its_objects_type_is_lost_from_sight() {
    let upgrade = Upgrade::npm(
        "",
        &[(
            "index.d.ts",
            "export interface Model { kept(): void; «lost(): void¦» }
export function model(): «Model¦Model | Other»\n",
        )],
    );
    upgrade.judges(&[
        ("user.js", "module.exports = require('x').model()\n"),
        (
            "a.js",
            "const User = require('./user')\nUser.kept()\nUser.lost() // UNSURE\n",
        ),
    ]);
}

#[test]
fn type_arguments_are_counted() {
    let upgrade = Upgrade::npm(
        "",
        &[(
            "index.d.ts",
            "export class List<A«¦, B»> {}
export interface Map<A«, B = 1¦»> {}
export type Kept<A«¦, B = 1»> = A
",
        )],
    );
    upgrade.judges(&[(
        "a.ts",
        "import { List, Map, Kept } from 'x'
new List()
let a: List<1> // BREAKS
let b: Map<1>
let c: Promise<Map<1, 2>>[] // BREAKS
class D implements Map<1, 2> {} // BREAKS
let e: Kept<1>
",
    )]);
}

#[test]
fn a_value_that_becomes_a_type_is_gone_at_run_time() {
    let upgrade = Upgrade::npm(
        "",
        &[
            (
                "index.d.ts",
                "declare class A {}\nexport «¦type »{ A as Old }\nexport { A }\n",
            ),
            ("index.js", "Object.assign(exports, make())\n"),
        ],
    );
    upgrade.judges(&[("a.js", "const x = require('x')\nx.Old // BREAKS\nx.A\n")]);
}

#[test]
fn what_the_types_no_longer_promise_is_doubted() {
    let upgrade = Upgrade::npm(
        r#", "dependencies": {"parser": "^«1¦2».0.0"}"#,
        &[(
            "index.d.ts",
            "import { Base } from 'parser'
export interface Options extends Base { own?: boolean }
export interface Observer { next«¦?»: (value: number) => void; done: () => void }
export function load(options: Options): void
",
        )],
    );
    upgrade.judges(&[(
        "a.ts",
        "import { load, Observer } from 'x'
load({ own: true })
load({ inherited: true }) // UNSURE
declare const observer: Observer
observer.next(1) // UNSURE
observer.done()
",
    )]);
}

#[test]
fn an_inherited_option_stays_with_a_dependency_that_stays() {
    let types = "import { Base } from 'parser'\nexport function load(options: Base): void\n";
    let fields = r#", "dependencies": {"parser": "^1.«0¦1».0", "other": "^«1¦2».0.0"}"#;
    let uses = "import { load } from 'x'\nload({ inherited: true })\n";
    Upgrade::npm(fields, &[("index.d.ts", types)]).judges(&[("a.ts", uses)]);
}

#[test]
fn a_partial_type_needs_no_key_and_a_type_cannot_be_made() {
    let types = "interface Full { a«?¦»: 1; b«?¦»: 1«; c?: 1¦» }
type Some = Partial<Full>
export function one(options: Partial<Full>): void
export function two(options: Some): void
export function all(options: Full): void
export interface Plugin { init«¦?»(): void }
export const fixed: Readonly<{ kept(): void«; gone(): void¦» }>
declare class Inner {}
export «class Store {}¦type Store = Inner»
export «class Tools { static make(): void }¦namespace Tools { function make(): void }»
";
    Upgrade::npm("", &[("index.d.ts", types)]).judges(&[(
        "a.ts",
        "import { one, two, all, Plugin, fixed, Tools } from 'x'
import { Store } from 'x' // UNSURE
Tools.make()
declare const tools: Tools // BREAKS
fixed.gone() // BREAKS
one({ a: 1 })
two({ a: 1 })
two({ c: 1 }) // BREAKS
all({ a: 1 }) // BREAKS
declare const plugin: Plugin
plugin.init() // UNSURE
new Store() // BREAKS
",
    )]);
}

#[test]
fn a_utility_type_passes_on_the_members_that_it_is_given() {
    let types = "type Needing<T, K extends keyof T> = T & { [_ in K]: {} }
type Without<T, K extends keyof T> = Omit<T, K>
type Flat<T> = { [K in keyof T]: T[K] }
type Maker<T> = new (...all: any[]) => T
interface Base { key?: string; retry?: number; inner?: 1«; done?: 1¦» }
interface Keyed extends «Base¦Needing<Base, 'key'>» {}
export function watch(options: Keyed): void
export function fetch(options: «Base¦Flat<Without<Base, 'inner'>>»): void
export function plain(options: { a: 1«¦; b: 1»; c?: 1 }): void
interface Named { name(): string«; rename(): void¦» }
declare const Mixed: Maker<Named>
export class Node extends Mixed {}
export {}
";
    Upgrade::npm("", &[("index.d.ts", types)]).judges(&[(
        "a.ts",
        "import { watch, fetch, plain, Node } from 'x'
watch({ key: 'a', retry: 1 })
watch({ key: 'a', done: 1 }) // BREAKS
watch({ retry: 1 }) // BREAKS
fetch({ retry: 1 })
fetch({ inner: 1 }) // BREAKS
plain({ a: 1 }) // BREAKS
new Node().name()
new Node().rename() // BREAKS
",
    )]);
}

#[test]
fn a_standard_base_has_only_its_own_members() {
    let types = "import { EventEmitter } from 'node:events'
export class Pool extends EventEmitter { «pause(): void; on(name: string): this¦» }
export class Failure extends Error { «original: Error¦» }
";
    Upgrade::npm("", &[("index.d.ts", types)]).judges(&[(
        "a.ts",
        "import { Pool, Failure } from 'x'
new Pool().pause() // BREAKS
new Pool().on('a') // UNSURE
new Pool().emit('a')
new Failure().original // BREAKS
new Failure().message
",
    )]);
}

#[test]
fn a_replaced_dependency_and_a_rest_that_may_be_a_tuple_are_doubted() {
    let types = "import { Base, Some } from '«one¦other»'
export function load(options: Base): void
export function on(name: string, ...handlers: «Function[]¦Some<Function>»): void
export function off(name: string«¦, ...more: readonly string[]»): void
";
    Upgrade::npm("", &[("index.d.ts", types)]).judges(&[(
        "a.ts",
        "import { load, on, off } from 'x'
load({ inherited: true }) // UNSURE
on('a') // UNSURE
off('a')
",
    )]);
}

#[test]
fn a_class_that_closes_its_constructor_can_only_be_extended() {
    let types = "export class Page { «¦private »constructor(); «toString(): string¦» }
export «¦abstract »class Base { constructor() }
";
    Upgrade::npm("", &[("index.d.ts", types)]).judges(&[(
        "a.ts",
        "import { Page, Base } from 'x'
new Page() // BREAKS
new Base() // BREAKS
class Own extends Base { constructor() { super() } }
new Own()
declare const page: Page
page.toString() // UNSURE
",
    )]);
}

#[test]
fn a_loop_that_copies_every_name_is_a_star() {
    let with_loop = |body: &str| {
        let index = format!(
            "var _a = require('./a')\nObject.keys(_a).forEach(function (k) {{ {body} }})\n"
        );
        let inner = "exports.kept = 1\n«exports.gone = 1\n¦»";
        Upgrade::npm("", &[("index.js", &index), ("a.js", inner)])
    };
    for copy in [
        "if (k === 'default' || k in exports) return; exports[k] = _a[k]",
        "if (k !== 'default') Object.defineProperty(exports, k, { get: function () { return _a[k] } })",
    ] {
        with_loop(copy).judges(&[("a.js", "require('x').kept\nrequire('x').gone // BREAKS\n")]);
    }
    with_loop("if (isPublic(k)) exports[k] = _a[k]")
        .judges(&[("a.js", "require('x').kept // UNSURE\n")]);
}

#[test]
fn the_value_of_an_option_is_held_against_its_type() {
    let types = "interface Inner { kept?: 1; «gone?: 1¦» }
interface Options<M> {
    inner?: Inner
    hook?: «Inner | ¦»(() => void)
    list?: «M | ¦»(() => void)
    size?: «number¦string»
    name?: string
}
export function open<M>(options: Options<M>): void
";
    let upgrade = Upgrade::npm(
        "",
        &[
            ("index.js", "exports.open = () => {}\n"),
            ("index.d.ts", types),
        ],
    );
    let app = "import { open } from 'x'
open({ inner: { kept: 1 }, hook() {}, list() {}, name: 'a' })
open({ inner: { gone: 1 } }) // BREAKS
open({ hook: { kept: 1 } }) // BREAKS
open({ size: 1 }) // BREAKS
open({ size: Date.now() }) // UNSURE
open({ list: [] }) // UNSURE
const ring = { inner: ring }
open(ring)
";
    upgrade.judges(&[("a.ts", app)]);
}

#[test]
fn the_type_arguments_of_a_call_are_counted() {
    let types = "export function make<A«, B = 1¦»>(): void\n";
    let upgrade = Upgrade::npm(
        "",
        &[
            ("index.js", "exports.make = () => {}\n"),
            ("index.d.ts", types),
        ],
    );
    let app = "import { make } from 'x'\nmake()\nmake<1>()\nmake<1, 2>() // BREAKS\n";
    upgrade.judges(&[("a.ts", app)]);
}

#[test]
fn a_star_export_gives_its_own_file_no_name() {
    let upgrade = Upgrade::npm("", &[("index.js", "exports.a = «1¦2»\n")]);
    let app = "export * from 'x'\nlet all: Record<string, 1> = window.all\n";
    assert_eq!(upgrade.judges(&[("a.ts", app)]), "none-found");
}

#[test]
fn a_peer_is_shown_at_its_own_line_and_not_at_a_script_of_its_name() {
    let upgrade = Upgrade::npm(
        r#", "peerDependencies": {"tool": "«1¦2»"}"#,
        &[("index.js", "1\n")],
    );
    let manifest = r#"{"scripts": {"tool": "tool dev"},
"dependencies": {"x": "1", "tool": "^1.0.0"}, "about": "BREAKS"}"#;
    upgrade.judges(&[("package.json", manifest)]);
}

fn typed(types: &str) -> Upgrade {
    let code = "module.exports = require('./made')()\n";
    Upgrade::npm("", &[("index.js", code), ("index.d.ts", types)])
}

#[test]
fn a_string_is_held_against_those_that_a_type_lists() {
    let types = "type Old = 'a'« | 'b'¦»
type Mode = Old | 'c' | Mode[]
export function set(mode: Mode): void
export function open(options: { mode?: Mode; name: «string¦'a'»; any: 'a' | «'b'¦(string & {})» }): void
";
    let app = "import { set, open } from 'x'
set('a')
set('c')
set('b') // BREAKS
open({ mode: 'a', name: 'a', any: 'b' })
open({ mode: 'b', name: 'a', any: 'b' }) // BREAKS
open({ name: 'z', any: 'a' }) // BREAKS
open({ name: String(1), any: 'a' }) // UNSURE
";
    typed(types).judges(&[("a.ts", app)]);
    let script = "import { set } from 'x'\nset('b') // UNSURE\n";
    typed(types).judges(&[("a.mjs", script)]);
}

#[test]
fn an_option_is_judged_in_a_union_and_in_a_type_that_is_written_in_place() {
    let types = "interface Local { size?: number; path?: «string¦number»; both?: «string¦number» }
interface Remote { size?: «string¦number»; both?: string }
type Either = Local | Remote | { extra?: { kept?: 1; «gone?: 1¦» } }
type Options = Either
export function open(options: Options): void
export function start(options: { port?: «number¦string»; tls?: { «key?: 1; ¦»cert?: 1 } }): void
";
    let app = "import { open, start } from 'x'
open({ size: 1, both: 'a', extra: { kept: 1 } })
open({ size: 'big' }) // BREAKS
open({ path: 'a' }) // BREAKS
open({ extra: { gone: 1 } }) // BREAKS
start({ tls: { cert: 1 } })
start({ port: 1 }) // BREAKS
start({ tls: { key: 1 } }) // BREAKS
";
    typed(types).judges(&[("a.ts", app)]);
}

#[test]
fn a_constant_and_a_type_of_one_name_each_have_their_members() {
    let types = "interface Own { mark(key: string): void; size(«¦unit: string»): number }
interface Helpers { mark(doc: Doc, key: string«¦, value: string»): void; size(doc: Doc): number }
export declare const Doc: Helpers
export type Doc = Own
";
    let app = "import { Doc } from 'x'
declare const doc: Doc
doc.mark('a')
doc.size() // BREAKS
Doc.mark(doc, 'a') // BREAKS
Doc.size(doc)
";
    typed(types).judges(&[("a.ts", app)]);
}

#[test]
fn the_props_of_an_element_are_judged_as_options_are() {
    let types = "import { Component, FC } from 'react'
interface Props { kept?: 1; «gone?: 1; ¦»size?: 'big'« | 'small'¦»; children?: string }
export function Plain(props: Props): any
export declare const Typed: FC<Props>
export declare class Classy extends Component<Props, {}> {}
export function Strict(props: { «¦id: 1; »children: string }): any
export declare const Dark: any
";
    let app = r#"import * as x from 'x'
import { Plain, Typed, Classy, Strict, Dark } from 'x'
const a = <Plain kept={1} size="big" key="a" data-id="b" {...rest}>text</Plain>
const b = <Plain gone={1} /> // BREAKS
const c = <x.Typed size="small" /> // BREAKS
const d = <div>{<Classy gone />}</div> // BREAKS
const e = <Strict>text</Strict> // BREAKS
const f = <Strict id={1}>text</Strict>
const g = <Dark gone /> // UNSURE
"#;
    typed(types).judges(&[("a.tsx", app)]);
}

#[test]
fn values_of_other_kinds_that_reach_the_project_are_doubted() {
    let types = "type Status = 'done' | «'loading'¦'pending'»
«class Old {}¦class New {}»
interface State { status: Status; name«¦?»: string; count: number« | undefined¦»; own: «Old¦New» }
type Loader<K> = (keys: «K[]¦readonly K[]») => void
export function state(): State
export function title(): string«¦ | null»
export function load<K>(loader: Loader<K>, done?: (error: «Old¦New») => void): void
export function watch(options: { on?: (value: number«¦ | string») => void }): void
";
    let app = "import { state, title, load, watch } from 'x'
state().status // UNSURE
state().name // UNSURE
state().count
state().own
title()
const text = title() // UNSURE
later = title() // UNSURE
load(() => {}) // UNSURE
load(other, () => {})
watch({ on() {} }) // UNSURE
";
    typed(types).judges(&[("a.ts", app)]);
    typed(types).judges(&[("a.mjs", &app.replace("// UNSURE", ""))]);
}

#[test]
fn options_are_judged_in_a_rest_parameter_and_in_a_merged_namespace() {
    let types = "interface Extension { kept?: 1; «gone?: 1¦» }
export function use(...all: Extension[]): void
export class Client { static Client: typeof Client; constructor(config: Client.Config) }
export namespace Client {
    type Latest = «'1'¦'2'»
    interface Config { version?: Latest }
}
";
    let app = "import { use, Client } from 'x'
use({ kept: 1 })
use({ kept: 1 }, { gone: 1 }) // BREAKS
new Client({ version: '1' }) // BREAKS
";
    typed(types).judges(&[("a.ts", app)]);
}

#[test]
fn types_that_only_one_version_has_are_never_no_break() {
    let files = [
        ("index.js", "exports.f = () => {}\n"),
        ("index.d.ts", "«¦export function f(): void\n»"),
    ];
    let upgrade = Upgrade::npm("", &files);
    upgrade.judges(&[("a.ts", "import { f } from 'x' // UNSURE\nf()\n")]);
    upgrade.judges(&[("a.mjs", "import { f } from 'x'\nf()\n")]);
}

#[test]
fn a_member_of_an_index_signature_has_its_type() {
    let types = "interface Parts { [key: string]: string«¦ | string[]» }
interface Same { [key: string]: string }
export interface Request<P = Parts, Q = Same> { params: P; query: Q }
";
    let app = "import { Request } from 'x'
declare const request: Request
request.params.id // UNSURE
request.query.id
";
    typed(types).judges(&[("a.ts", app)]);
}

#[test]
fn a_string_that_must_now_fit_a_template_is_doubted() {
    let types = "type Span = `${number}s`
export function wait(span: «string¦Span», options?: { for?: «string¦Span» }): void
export function kept(span: Span): void
";
    let app = "import { wait, kept } from 'x'
wait(text) // UNSURE
wait('1s') // UNSURE
kept(text)
kept('1s')
";
    typed(types).judges(&[("a.ts", app)]);
}

#[test]
fn a_base_that_a_changed_function_makes_is_doubted() {
    let types = "export function Mixin(): { new (...all: «any[]¦[name: string]»): {} }
export function Kept(): { new (): {} }
";
    let app = "import { Mixin, Kept } from 'x'
class One extends Mixin() {} // UNSURE
class Two extends Kept() {}
";
    typed(types).judges(&[("a.ts", app)]);
}

#[test]
fn the_same_bytes_break_nothing() {
    let upgrade = Upgrade {
        sides: "x-1.0.0.tgz x-1.0.0.tgz".to_owned(),
        ..typed("")
    };
    let app = [("a.js", "require('x').anything()\n")];
    assert_eq!(upgrade.judges(&app), "none-found");
}

#[test]
fn types_that_a_new_map_leaves_out_may_still_be_found() {
    let files = [
        ("index.js", "\n"),
        ("index.d.ts", "export {}\n"),
        ("part.js", "exports.make = () => {}\n"),
        (
            "part.d.ts",
            "export interface Part {}\nexport function make(): Part\n",
        ),
    ];
    let upgrade = Upgrade::npm(r#"«¦, "exports": "./index.js"»"#, &files);
    let app = "import { Part } from 'x/part' // UNSURE
import { make } from 'x/part' // BREAKS
declare const part: Part
console.log(make)
";
    upgrade.judges(&[("a.ts", app)]);
}
