use super::Upgrade;
use crate::support::{Files, wheel_with};

#[test]
fn each_call_is_bound_to_both_signatures() {
    let upgrade = Upgrade::python(&[(
        "x.py",
        "def f(a, «proxy=None, ¦»size=0, mode=«1¦2»): pass\ndef g(«old¦new», /): pass\n«¦@takes_old_names\n»def h(«a¦b»): pass\n«¦async »def i(): pass\n",
    )]);
    upgrade.judges(&[(
        "a.py",
        "from x import f, g, h, i
f(1, size=2, mode=0)
f(1, 2, mode=0)  # BREAKS
f(1, proxy=2)  # BREAKS
f(1)  # UNSURE
f(1, mode=0, **more)  # UNSURE
f(*more, mode=0)  # UNSURE
g(1)
h(a=1)  # UNSURE
i()  # BREAKS
def shadowed(f):
    f(1, proxy=2)
",
    )]);
}

#[test]
fn a_value_is_followed_through_types_and_the_projects_modules() {
    let upgrade = Upgrade::python(&[(
        "x.py",
        "class Reply:\n    def __init__(self):\n        self.«body¦text» = ''\n«    def close(self): pass\n¦»class Client:\n    def get(self) -> 'Reply | None': pass\n",
    )]);
    upgrade.judges(&[
        ("app/__init__.py", ""),
        (
            "app/net.py",
            "import x\nclient = x.Client()\ndef fetch():\n    return client.get()\n",
        ),
        (
            "app/main.py",
            "import os
from . import net
net.fetch().close()  # BREAKS
class Holder:
    def __init__(self):
        self.reply = net.client.get()
    def read(self, other):
        os.close(1)
        other.close()  # UNSURE
        return self.reply.body  # BREAKS
",
        ),
        ("apart.py", "def f(file):\n    file.close()\n"),
    ]);
}

#[test]
fn a_subclass_inherits_forwards_and_overrides() {
    let upgrade = Upgrade::python(&[(
        "x.py",
        "from abc import abstractmethod
class Base:
    def __init__(self, a«, b=0¦»): pass
    def send(self, data«¦, retry=0»): pass
«    def hook(self): pass
¦»class Plugin:
    «¦@abstractmethod
    »def stop(self): pass
",
    )]);
    upgrade.judges(&[(
        "a.py",
        "import x
class Plain(x.Base): pass
Plain(1, b=2)  # BREAKS
class Own(x.Base):
    def __init__(self):
        super().__init__(1)
        super().__init__(1, 2)  # BREAKS
        x.Base.__init__(self, 1)
    def send(self, data): pass  # UNSURE
    def hook(self): pass  # UNSURE
Own()
class Lacking(x.Plugin): pass  # BREAKS
class Whole(x.Plugin):
    def stop(self): pass
",
    )]);
}

#[test]
fn fields_are_a_constructors_parameters() {
    for (head, field) in [
        ("@dataclass\nclass P(Base):", "b: int"),
        ("@attrs.define\nclass P:", "b: int = attrs.field()"),
        ("@attr.s\nclass P:", "b = attr.ib()"),
        ("class P(NamedTuple):", "b: int"),
        ("class P(Model):", "b: int = Field(...)"),
    ] {
        let code = format!(
            "@dataclass\nclass Base: pass\nclass Model(BaseModel): pass\n{head}\n    c: ClassVar[int] = 0\n«¦    {field}\n»"
        );
        let upgrade = Upgrade::python(&[("x.py", &code)]);
        assert_eq!(
            upgrade.breaking(),
            ["x.P: required parameter b added"],
            "{head}"
        );
    }
}

#[test]
fn names_come_through_stars_stubs_and_getattr() {
    let upgrade = Upgrade::python(&[
        (
            "x/__init__.py",
            "from ._a import *\n«from ._b import Typed¦if TYPE_CHECKING:\n    from ._b import Typed»\n",
        ),
        (
            "x/_a.py",
            "from ._b import *\n__all__ = ['kept'«, 'unlisted'¦»]\n",
        ),
        (
            "x/_b.py",
            "def kept(): pass\ndef unlisted(): pass\nclass Typed: pass\n",
        ),
        (
            "x/old.py",
            "«def gone(): pass\ndef shimmed(): pass¦def __getattr__(name):\n    if name == 'shimmed':\n        return 1\n    raise AttributeError(name)»\n",
        ),
        (
            "x/renamed.py",
            "«def gone(): pass¦»\nfor it in ALL:\n    setattr(it, '__module__', 'x')\n",
        ),
        (
            "x/made.py",
            "«def gone(): pass¦»\nfor it in ALL:\n    setattr(module, it, 1)\n",
        ),
        ("x/lazy/__init__.py", "__getattr__ = attach()\n"),
        ("x/lazy/__init__.pyi", "from .._b import kept as kept\n"),
    ]);
    upgrade.judges(&[(
        "a.py",
        "from x import kept
from x import unlisted  # BREAKS
from x import Typed  # BREAKS
from x.old import gone  # BREAKS
from x.old import shimmed  # UNSURE
from x.renamed import gone  # BREAKS
from x.made import gone  # UNSURE
from x.lazy import kept
try:
    from x.old import gone  # UNSURE
except ImportError:
    pass
import x
getattr(x, name)  # UNSURE
",
    )]);
}

#[test]
fn a_method_and_a_property_are_not_used_alike() {
    let code = "class C:\n«¦    @property\n»    def size(self): pass\n«    @property\n¦»    def name(self): pass\n";
    Upgrade::python(&[("x.py", code)]).judges(&[(
        "a.py",
        "import x\nx.C().size()  # BREAKS\nx.C().name  # BREAKS\n",
    )]);
}

#[test]
fn a_call_is_judged_wherever_its_arguments_go() {
    let upgrade = Upgrade::python(&[(
        "x.py",
        "class Base:
    note: int
    def __init__(self«, missing=0¦»): pass
class Field(Base):
    def __init__(self, **more): pass
«made = factory()¦def made(a): pass»
«¦def fresh(a): pass»
",
    )]);
    upgrade.judges(&[(
        "a.py",
        "import x, functools, contextlib
class Own(x.Base): pass
Own(missing=1)  # BREAKS
functools.partial(x.Base, missing=1)  # BREAKS
x.Field(missing=1)  # UNSURE
x.Field(other=1)
x.made(1)  # UNSURE
x.fresh(1)
x.fresh()  # UNSURE
with contextlib.suppress(TypeError):
    x.Base(missing=1)  # UNSURE
getattr(x, 'other', None)
",
    )]);
}

#[test]
fn a_module_that_comes_to_import_an_extra_may_not_load() {
    let files: Files = &[
        ("x/__init__.py", "«¦import tomllib, yaml»\n"),
        ("x/cloud.py", "from . import client\n"),
        ("x/client.py", "«¦from storage.blobs import Blob»\n"),
        (
            "x/guarded.py",
            "try:\n    «pass¦import storage»\nexcept ImportError:\n    pass\n",
        ),
        ("x/kept.py", "import storage\n"),
    ];
    let upgrade = Upgrade::of("whl", files, |version, _, files| {
        let fields = "Requires-Dist: PyYAML\nRequires-Dist: storage; extra == 'cloud'\n";
        wheel_with("x", version, fields, files)
    });
    let uses =
        "import x.cloud  # UNSURE\nfrom x import client  # UNSURE\nimport x.guarded, x.kept\n";
    assert_eq!(upgrade.judges(&[("a.py", uses)]), "unknown");
    let project = [("a.py", "import x.cloud\n"), ("b.py", "import storage\n")];
    assert_eq!(upgrade.judges(&project), "none-found");
}

#[test]
fn an_override_may_need_what_is_no_longer_passed() {
    let base = "class Base:\n    def run(self, a«, b¦»): pass\n";
    Upgrade::python(&[("x.py", base)]).judges(&[(
        "a.py",
        "import x
class Strict(x.Base):
    def run(self, a, b): pass  # UNSURE
class Lenient(x.Base):
    def run(self, a, b=None): pass
",
    )]);
}

#[test]
fn a_constructor_from_a_dependency_moves_with_it() {
    let files: Files = &[("x.py", "import base\nclass Own(base.Base): pass\n«¦#»\n")];
    for (range, mark) in [(">=1.1", ""), (">=2", "UNSURE")] {
        let upgrade = Upgrade::of("whl", files, |version, is_new, files| {
            let range = if is_new { range } else { ">=1" };
            wheel_with(
                "x",
                version,
                &format!("Requires-Dist: base{range}\n"),
                files,
            )
        });
        upgrade.judges(&[("a.py", &format!("import x\nx.Own(size=1)  # {mark}\n"))]);
    }
}

#[test]
fn a_standard_base_has_only_its_own_members() {
    let module = "from typing import Dict
from other import Base
class Page(Dict[str, str]):
    «def text(self): pass
    def get(self, key): pass¦pass»
class Failure(ValueError):
    «def explain(self): pass¦pass»
class Open(Base):
    «def text(self): pass¦pass»
";
    Upgrade::python(&[("x.py", module)]).judges(&[(
        "a.py",
        "import x
x.Page().text() # BREAKS
x.Page().get('a') # UNSURE
x.Page(a=1).items()
x.Failure('a').explain() # BREAKS
x.Open().text() # UNSURE
",
    )]);
}

#[test]
fn an_async_generator_is_not_awaited() {
    let module = "«def pages(): return Pages()¦async def pages(): yield 1»
async def rows(): «return [1]¦yield 1»
«¦async »def outer():
    def inner(): yield 1
";
    let calls = "import x\nx.pages() # UNSURE\nx.rows() # UNSURE\nx.outer() # BREAKS\n";
    Upgrade::python(&[("x.py", module)]).judges(&[("a.py", calls)]);
}

#[test]
fn a_plain_function_may_have_returned_a_coroutine() {
    let module = "async def send(): pass
«def get(): return send()¦async def get(): return await send()»
«async def put(): return await send()¦def put(): return send()»
«async ¦»def size(): return 1
";
    let calls = "import asyncio, x
async def main():
    await x.get()
    asyncio.gather(x.get()) # UNSURE
    await x.put() # UNSURE
    await x.size() # BREAKS
";
    Upgrade::python(&[("x.py", module)]).judges(&[("a.py", calls)]);
}
