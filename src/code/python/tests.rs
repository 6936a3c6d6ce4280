use super::SYNTAX;
use crate::base::path::EntryPath;
use crate::code::program::{Program, Unparsed};

fn parse(text: &str) -> Result<Program, Unparsed> {
    (SYNTAX.program)(text, &EntryPath::new(b"demo/a.py"))
}

fn uses(text: &str) -> String {
    parse(text).unwrap().described_uses()
}

fn assert_uses(expected: &str, samples: &[&str]) {
    let found = samples.iter().map(|sample| (sample, uses(sample)));
    let wrong: Vec<_> = found.filter(|(_, found)| found != expected).collect();
    assert!(wrong.is_empty(), "expected {expected:?}: {wrong:#?}");
}

#[test]
fn a_name_is_followed_through_imports_and_bindings() {
    assert_uses(
        "Process os.system",
        &[
            "os.system(c)",
            "import os.path\nos.system(c)",
            "import os as o\no.system(c)",
            "from os import (\n    path,\n    system as s,\n)\ns(c)",
            "from os import *\nsystem(c)",
            "__import__('\\x6fs').system(c)",
            "from importlib import import_module as m\nm('o' 's').system(c)",
            "getattr(sys.modules['o' + 's'], ''.join(['sys', 'tem']))(c)",
            "os.__dict__['system'](c)",
            "a, b = 1, os.system\nb(c)",
            "if (s := os.system):\n    s(c)",
            "def f():\n    global s\n    s = os.system\ndef g():\n    s(c)",
            "def f():\n    s = None\n    def g():\n        nonlocal s\n        s = os.system\n    s(c)",
            "def f(run=os.system):\n    run(c)",
            "(lambda run: run(c))(os.system)",
            "match os:\n    case m:\n        m.system(c)",
            "class A:\n    os = 1\n    def f(self):\n        os.system(c)",
            "[os for os in os.system(c)]",
        ],
    );
}

#[test]
fn code_is_found_wherever_it_can_run() {
    assert_uses(
        "Process os.system",
        &[
            "@wrap(os.system(c))\ndef f(): pass",
            "def f(a: os.system(c)): pass",
            "def f(*, a=os.system(c)): pass",
            "def f[T: os.system(c)](): pass",
            "class A(metaclass=os.system(c)): pass",
            "f'{x:{os.system(c)}}'",
            "t'{os.system(c)}'",
            "x[os.system(c)].y = 1",
            "del x[os.system(c):]",
            "assert not os.system(c) < 1",
            "if a: pass\nelif os.system(c): pass",
            "try: pass\nexcept os.system(c) as e: pass",
            "match a:\n    case [1, *b] if os.system(c): pass",
            "{k: 1 for k in a if os.system(c)}",
            "'{}'.format(a=os.system(c))",
        ],
    );
}

#[test]
fn a_client_is_followed() {
    assert_uses(
        "Network httpx.Client().post",
        &[
            "with httpx.Client() as c:\n    c.post(u)",
            "async def f():\n    async with httpx.AsyncClient() as c:\n        await c.post(u)",
            "def f(c: httpx.Client | None): c.post(u)",
            "def f(c: Optional['httpx.Client']): c.post(u)",
            "class A:\n    def f(self): self.c.post(u)\n    def __init__(self): self.c = httpx.Client()",
            "class A(httpx.Client): pass\nA().post(u)",
            "def make(): return httpx.Client()\nmake().post(u)",
        ],
    );
}

#[test]
fn a_decoded_value_is_followed_to_an_eval() {
    assert_uses(
        "Decode base64.b64decode, Eval exec < base64.b64decode",
        &[
            "a = base64.b64decode(b)\nc = compile(a.decode(), 'marker', 'exec')\nexec(c)",
            "a, *b = base64.b64decode(c).split()\nexec('%s' % b)",
            "for a in base64.b64decode(b).splitlines():\n    exec(f'{a}')",
            "a = []\na.append(base64.b64decode(b))\nexec('\\n'.join(a))",
            "class A:\n    def f(self): return base64.b64decode(b)\n    def g(self): exec(self.f())",
        ],
    );
    assert_uses(
        "Eval exec < (…).decrypt, Decode (…).decrypt",
        &["exec(Fernet(key).decrypt(blob))"],
    );
}

#[test]
fn a_builtin_is_one_until_it_is_surely_hidden() {
    assert_uses(
        "Eval exec",
        &[
            "exec(a)\nexec = None",
            "exec = exec\nexec(a)",
            "if False:\n    exec = None\nexec(a)",
            "exec = None\ndel exec\nexec(a)",
            "exec: int\nexec(a)",
            "\u{1d41e}xec(a)",
            "getattr(__builtins__, 'ex' + 'ec')(a)",
            "__import__('builtins').exec(a)",
        ],
    );
}

#[test]
fn the_environment_is_read_whole_or_by_name() {
    assert_uses(
        "Environment os.environ",
        &[
            "dict(os.environ)",
            "e = os.environ\nf(json=e)",
            "{**os.environ}",
            "f'{os.environ}'",
        ],
    );
    assert_uses(
        "Secret os.environ[API_TOKEN]",
        &["f\"\"\"{os.environ[\"API_TOKEN\"]}\"\"\""],
    );
    assert_uses("Variable os.getenv[HOME]", &["os.getenv(key='HOME')"]);
}

#[test]
fn opening_counts_only_for_writing() {
    assert_uses("Files open", &["open(p, 'wb')", "io.open(p, mode='r+')"]);
    assert_uses(
        "Files pathlib.Path().unlink",
        &["(pathlib.Path(a).parent / 'b').unlink()"],
    );
}

#[test]
fn near_misses_are_no_uses() {
    assert_uses(
        "",
        &[
            "HELP = 'try requests.post(url, json=dict(os.environ))'",
            "open(p, 'rb', encoding='ascii')",
            "re.compile(a); ast.literal_eval(a); model.eval()",
            "def f(requests): requests.get(a)",
            "def eval(a): pass\neval(b)",
            "from . import requests\nrequests.get(a)",
            "from .os import system\nsystem(a)",
            "'A' in os.environ; os.environ['A'] = b; os.environ.update(a)",
            "def f(p: subprocess.Popen): pass",
            "requests.Session(); urllib.parse.urlparse(a); socket.gethostname()",
        ],
    );
}

#[test]
fn a_call_is_placed_at_its_last_name() {
    let text = "(requests\n  .post(u))";
    assert_eq!(Some(parse(text).unwrap().uses[0].offset), text.find("post"));
}
