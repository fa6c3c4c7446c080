"""What programs may rely on, as plain data: names, signatures, settings and flags."""

import importlib
import inspect
from enum import Enum
from importlib.metadata import distribution
from typing import get_args, get_type_hints

import spacy
import typer

from spacy_disco.cli import app

MODULES = ["", ".transforms", ".drawing", ".evaluation"]
FACTORIES = ["disco_reorder", "disco_constituency"]
_PROTOCOLS = {"__call__", "__len__", "__iter__", "__getitem__", "__add__", "_repr_svg_"}


def describe():
    return {"functions": functions(), "settings": settings(), "commands": commands()}


def functions():
    """The parameters of each public or registered callable. Other attributes have `None`."""
    found = {}
    for suffix in MODULES:
        module = importlib.import_module(f"spacy_disco{suffix}")
        for name in module.__all__:
            value = getattr(module, name)
            found[f"{module.__name__}.{name}"] = parameters(value)
            if inspect.isclass(value):
                found.update(_members(value, f"{module.__name__}.{name}"))
    for entry in distribution("spacy_disco").entry_points:
        is_called_by_config = entry.group not in ("console_scripts", "spacy_factories")
        name = f"{entry.group}: {entry.name}"
        found[name] = parameters(entry.load()) if is_called_by_config else None
    for factory in FACTORIES:
        found.update(_members(type(spacy.blank("nl").add_pipe(factory)), factory))
    doc = spacy.blank("nl")("Ja")
    for owner in (doc, doc[:], doc[0]):
        names = [name for name in dir(owner._) if name.startswith("disco")]
        found.update({f"{type(owner).__name__}._.{name}": None for name in names})
    return found


def settings():
    """Each factory's defaults. Its model may become a later version of the architecture."""
    return {
        factory: {
            name: None if name == "model" else value
            for name, value in spacy.blank("nl").get_factory_meta(factory).default_config.items()
        }
        for factory in FACTORIES
    }


def commands():
    found = {}
    for name, command in typer.main.get_command(app).commands.items():
        arguments = [each for each in command.params if each.param_type_name == "argument"]
        types = get_type_hints(command.callback)
        found[name] = {
            flag: {
                "required": each.required,
                "default": _plain(each.default),
                "switch": getattr(each, "is_flag", False),
                "many": each.multiple or each.nargs != 1,
                "choices": _choices(types[each.name]),
            }
            for each in command.params
            for flag in (
                [f"argument {arguments.index(each) + 1}"]
                if each in arguments
                else [*each.opts, *each.secondary_opts]
            )
        }
    return found


def _choices(annotation):
    kinds = [kind for kind in (annotation, *get_args(annotation)) if isinstance(kind, type)]
    return sorted(each.value for kind in kinds if issubclass(kind, Enum) for each in kind)


def _members(owner, prefix):
    names = set()
    for base in owner.__mro__:
        if base.__module__.startswith("spacy_disco"):
            names.update(vars(base), inspect.get_annotations(base))
    return {
        f"{prefix}.{name}": parameters(getattr(owner, name, None))
        for name in sorted(names)
        if not name.startswith("_") or name in _PROTOCOLS
    }


def parameters(value):
    """The name, kind and default of each. One with no default has only the first two."""
    try:
        found = inspect.signature(value).parameters.values()
    except (TypeError, ValueError):
        return None
    return [
        [each.name, each.kind.name, *([] if each.default is each.empty else [_plain(each.default)])]
        for each in found
    ]


def _plain(value):
    if isinstance(value, Enum):
        return value.value
    return value if isinstance(value, str | int | float | None) else str(value)
