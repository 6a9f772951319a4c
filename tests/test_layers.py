"""The layers of docs/contributing.md, held against the source."""

import ast
import pathlib
import re

import pytest

pytestmark = pytest.mark.no_tensorflow

PACKAGE = pathlib.Path(__file__).resolve().parent.parent / "compat_io"
#: From the top down. Those on one line may not import each other.
LAYERS = [
    "__main__",
    "cli testing",
    "verify",
    "scan",
    "_api",
    "launch",
    "models",
    "v1",
    "__init__",
    "bridge",
    "data",
    "tables",
    "files images strings",
    "ops",
    "runtime",
    "_tf",
    "legacy_names revived",
    "_packages store",
    "errors _types _imports",
]
DEPTH = {name: depth for depth, line in enumerate(LAYERS) for name in line.split()}
#: Private attributes that are not TensorFlow's: the standard library's, and those of our own contrib classes.
NOT_TENSORFLOWS = {
    "_current_frames",
    *("_replace", "_asdict", "_fields", "_getframe", "_run_module_as_main", "_exit"),
    *("_DummyThread", "_active", "_active_limbo_lock"),
    *("_adopt", "_reverse_mapping", "_frozen", "_freq", "_parts"),
}
PRIVATE_MODULE = re.compile(r"((tensorflow|tensorflow_core)\.(python|core)|python)\.\w")


def name_of(path):
    return ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).replace(".__init__", "")


TREES = {name_of(path): ast.parse(path.read_text("utf-8")) for path in PACKAGE.rglob("*.py")}


def layer(module):
    return [*module.split("."), "__init__"][1]


def text_of(node):
    value = vars(node).get("value" if type(node).__name__ == "Constant" else "s")
    return value if isinstance(value, str) else ""


def imports(tree):
    """What a module imports anywhere in it, by a statement or by ``import_module`` of a literal."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, "imports are absolute"
            inside = [f"{node.module}.{alias.name}" for alias in node.names]
            yield from (name if name in TREES or node.module not in TREES else node.module for name in inside)
        elif isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "import_module":
            yield text_of(node.args[0])


IMPORTS = {module: set(imports(tree)) for module, tree in TREES.items()}


def upward(module, tree):
    others = {layer(name) for name in imports(tree) if name in TREES} - {layer(module)}
    allowed = {"_api"} if module == "compat_io" else set()
    return sorted(other for other in others - allowed if DEPTH[other] <= DEPTH[layer(module)])


def private_uses(tree):
    found = [name for name in imports(tree) if PRIVATE_MODULE.match(name)]
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and node.args:
            found += filter(PRIVATE_MODULE.match, map(text_of, node.args))
        elif isinstance(node, ast.Attribute) and getattr(node.value, "id", "") not in ("self", "cls"):
            found += re.findall("^_[^_].*", node.attr)
    return set(found) - NOT_TENSORFLOWS


def test_imports_point_down_only():
    assert {module: upward(module, tree) for module, tree in TREES.items() if upward(module, tree)} == {}


def test_no_modules_import_each_other_in_a_circle():
    left = {module: set(imports(tree)) & set(TREES) - {module} for module, tree in TREES.items()}
    while True:
        done = {module for module, needs in left.items() if not needs & set(left)}
        if not done:
            break
        left = {module: needs for module, needs in left.items() if module not in done}
    assert sorted(left) == []


def is_private(module):
    return layer(module) == "_tf" or "_private" in module.split(".")


def test_only_private_modules_touch_tensorflows_private_api():
    # The table only names modules, for the drop-in to hand them to code that asks for them.
    outside = {name: tree for name, tree in TREES.items() if not is_private(name) and layer(name) != "legacy_names"}
    assert {module: private_uses(tree) for module, tree in outside.items() if private_uses(tree)} == {}


def test_a_packages_private_modules_serve_it_alone_and_those_of_tf_serve_several():
    users = {module: {layer(user) for user in TREES if module in IMPORTS[user]} for module in TREES}
    assert [name for name in TREES if "._private" in name and users[name] - {layer(name)}] == []
    assert [name for name in TREES if "._tf." in name and len(users[name] - {"_tf"}) == 1] == []


def test_there_is_one_import_hook():
    def hooks(tree):
        return any(getattr(node, "attr", "") in ("meta_path", "__import__") for node in ast.walk(tree))

    assert [module for module, tree in TREES.items() if hooks(tree)] == ["compat_io._imports"]


def test_only_private_modules_import_tensorflow():
    importers = {module for module, tree in TREES.items() for name in imports(tree) if re.match(r"tensorflow\b", name)}
    assert importers and all(map(is_private, importers))


@pytest.mark.parametrize(
    "source",
    [
        "from tensorflow.python.ops import lookup_ops",
        "import tensorflow.core.framework.graph_pb2",
        "dropin.installed('python.data.util.nest')",
        "dataset._variant_tensor",
    ],
)
def test_each_way_to_the_private_api_is_seen(source):
    assert private_uses(ast.parse(source))


def test_an_import_upward_or_sideways_is_seen():
    source = "from compat_io.cli import scan\ndef f():\n    import compat_io.strings.split\nimport compat_io.runtime"
    assert upward("compat_io.files.paths", ast.parse(source)) == ["cli", "strings"]
