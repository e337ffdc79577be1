"""Commands and calls share one path, and the public names are complete and documented."""

import ast
import functools
import importlib
import inspect
import re
import typing

import pytest

import seqentropy as se
from seqentropy.cli.main import cli
from support import ROOT

PACKAGE = ROOT / "seqentropy"
TREES = {
    path.relative_to(PACKAGE).as_posix(): ast.parse(path.read_text())
    for path in sorted(PACKAGE.rglob("*.py"))
}
RUNNER = ("cli/main.py", "cli/command.py")
CLI = {name: x for name, x in TREES.items() if name.startswith("cli/") and name not in RUNNER}
LIBRARY = {name: tree for name, tree in TREES.items() if not name.startswith("cli/")}
COMMANDS = {name: cli.get_command(None, name) for name in cli.list_commands(None)}


def nodes(trees, kind):
    return [
        (name, x) for name, tree in trees.items() for x in ast.walk(tree) if isinstance(x, kind)
    ]


def public_functions():
    """Yield the public functions, and the public methods that our exported classes define."""
    for package in (se, se.plot):
        for name in package.__all__:
            thing = getattr(package, name)
            if inspect.isclass(thing):
                for method, member in inspect.getmembers(thing, inspect.isroutine):
                    if isinstance(member, functools.cached_property):
                        continue
                    is_ours = (getattr(member, "__module__", "") or "").startswith("seqentropy")
                    is_override = thing is not se.Result and hasattr(se.Result, method)
                    if is_ours and not (is_override or method.startswith("_")):
                        yield member.__qualname__, member
            elif inspect.isroutine(thing):
                yield name if package is se else f"plot.{name}", thing


FUNCTIONS = dict(public_functions())


def test_commands_import_no_machinery():
    def is_allowed(module, name):
        if module.startswith(("seqentropy.cli", "seqentropy.errors")):
            return True
        thing = getattr(importlib.import_module(module), name)
        is_alias = typing.get_origin(thing) is not None
        return name in ("Output", "unit_name") or name.isupper() or is_alias

    assert [
        f"{file}: {alias.name}"
        for file, node in nodes(CLI, ast.ImportFrom)
        for alias in node.names
        if node.module.startswith("seqentropy") and not is_allowed(node.module, alias.name)
    ] == []
    whole_modules = (alias.name for _, node in nodes(CLI, ast.Import) for alias in node.names)
    assert [name for name in whole_modules if name.startswith("seqentropy.")] == []


def test_commands_call_only_public_names():
    public = {"se": se.__all__, "se.plot": se.plot.__all__}
    assert [
        f"{file}: {ast.unparse(node)}"
        for file, node in nodes(CLI, ast.Attribute)
        if node.attr not in public.get(ast.unparse(node.value), [node.attr])
        or re.match("_[a-z]", node.attr)
        if ast.unparse(node.value) != "self"
    ] == []


@pytest.mark.parametrize("name", COMMANDS)
def test_options_and_parameters_pair_up_and_are_typed(name):
    work = COMMANDS[name].work
    hints = typing.get_type_hints(work)
    assert {*inspect.signature(work).parameters, "return"} == set(hints)
    del hints["return"]
    taken, required = {}, set()
    for parameter, hint in hints.items():
        is_group = typing.is_typeddict(hint)
        taken |= typing.get_type_hints(hint) if is_group else {parameter: hint}
        required |= hint.__required_keys__ if is_group else {parameter}
    options = {x.name for x in COMMANDS[name].params if x.expose_value} - {"quiet"}
    assert (options - set(taken), required - options) == (set(), set())
    assert [key for key, hint in taken.items() if "Any" in str(hint)] == []

    tree = {name: TREES[f"cli/{name}.py"]}
    used = {x.id for _, x in nodes(tree, ast.Name) if isinstance(x.ctx, ast.Load)}
    assert (set(hints) - used, "Any" in used) == (set(), False)


def test_no_message_of_the_library_names_an_option():
    flags = {flag for command in COMMANDS.values() for x in command.params for flag in x.opts}
    docstrings = {node.value for _, node in nodes(LIBRARY, ast.Expr)}
    assert [
        f"{file}: {flag}"
        for file, node in nodes(LIBRARY, ast.Constant)
        if isinstance(node.value, str) and node not in docstrings
        for flag in re.findall(r"(?<![\w-])--[a-z][\w-]*", node.value)
        if flag in flags
    ] == []


def test_every_class_that_is_returned_or_raised_is_exported():
    ours = {node.name for _, node in nodes(LIBRARY, ast.ClassDef)}
    returned = {
        word
        for function in FUNCTIONS.values()
        for word in re.findall(r"\w+", str(function.__annotations__.get("return")))
    }
    raised = {ast.unparse(x.exc).partition("(")[0] for _, x in nodes(LIBRARY, ast.Raise) if x.exc}
    visible = returned | {name for name in raised if not name.startswith("_")}
    assert (visible & ours) - {*se.__all__, *se.plot.__all__} == set()


def test_every_result_shows_its_rows():
    classes = [x for x in map(se.__getattr__, se.__all__) if inspect.isclass(x)]
    generated = [x for x in classes if hasattr(x.__repr__, "__wrapped__")]
    assert [x for x in generated if issubclass(x, se.Result)] == []


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_docstring_has_parameters_returns_and_examples(name):
    text = inspect.getdoc(FUNCTIONS[name]) or ""
    parts = re.split(r"(?m)^(\w[\w ]*)\n-+\n", text)
    sections = dict(zip(parts[1::2], parts[2::2], strict=True))
    entries = re.findall(r"(?m)^\S[^:\n]*", sections.get("Parameters", ""))
    parameters = set(inspect.signature(FUNCTIONS[name]).parameters) - {"self"}
    assert parameters - set(re.findall(r"\w+", " ".join(entries))) == set()
    assert sections.keys() & {"Returns", "Yields"}
    assert ">>>" in sections.get("Examples", "")
