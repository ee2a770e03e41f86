"""Prints what the swarmtab package exports, as lines of a surface."""

import inspect
import re
import typing
from collections.abc import Callable, Iterable, Iterator

import swarmtab

PROTOCOL_METHODS = {"__init__", "__enter__", "__exit__"}


def words(annotation: object) -> list[str]:
    """A type is recorded as the words in it, so that it may gain an alternative."""
    return re.findall(r"'[^']*'|\w+\b(?!\.)", inspect.formatannotation(annotation))


def signature_claims(method: Callable[..., object]) -> Iterator[str]:
    signature = inspect.signature(method)
    for position, parameter in list(enumerate(signature.parameters.values()))[1:]:
        if parameter.kind is parameter.VAR_POSITIONAL:
            continue
        yield f"takes {parameter.name}"
        if parameter.kind is not parameter.KEYWORD_ONLY:
            yield f"argument {position} is {parameter.name}"
        if parameter.default is parameter.empty:
            yield f"requires {parameter.name}"
    yield from words(signature.return_annotation)


def show(subject: str, claims: Iterable[str]) -> None:
    print(f"python {subject}: {'; '.join(claims)}".removesuffix(": "))


def show_class(name: str, exported: type) -> None:
    show(name, (f"extends {base.__name__}" for base in exported.__mro__[1:-1]))
    for field, annotation in typing.get_type_hints(exported).items():
        always = field in getattr(exported, "__required_keys__", ())
        show(f"{name} .{field}", words(annotation) + ["is always set"] * always)
    for member, value in vars(exported).items():
        if member.startswith("_") and member not in PROTOCOL_METHODS:
            continue
        show(f"{name} .{member}", signature_claims(value) if inspect.isfunction(value) else ())


for name in swarmtab.__all__:
    exported = getattr(swarmtab, name)
    if inspect.isclass(exported):
        show_class(name, exported)
    else:
        show(name, ())
