"""Policies that are written in Python."""

from __future__ import annotations

import functools
import inspect
import numbers
from collections.abc import Callable, Mapping
from typing import NamedTuple

from lotka.errors import InputError

#: A class with a role's hook, or a function that returns a new object of one.
PolicyMaker = Callable[..., object]

_HOOKS = (
    "schedule",
    "plan",
    "scale",
    "keep_alive",
    "admit",
    "route",
    "place",
    "consolidate",
    "resize",
    "scale_hosts",
)


class Evaluation(NamedTuple):
    """What a plan would give. `cost` is NaN unless the search weighs or limits it."""

    #: The weighted sum that the built-in searches lower too. HEFT's plan has 1.
    score: float
    makespan_s: float
    energy_kwh: float
    load_stddev_s: float
    cost: float
    #: The sum of the shares by which it passes `budget` and `deadline_s`; 0 within them.
    excess: float


def has_hooks(policy: object) -> bool:
    """Tell whether a class or an object has the hook of any role."""
    return any(hasattr(policy, hook) for hook in _HOOKS)


def _type_of(parameter: inspect.Parameter) -> type | None:
    """Find the type of a setting, or None if the parameter cannot be one."""
    default = parameter.default
    if isinstance(default, bool):
        return bool
    if isinstance(default, numbers.Integral):
        return float if parameter.annotation in (float, "float") else int
    if isinstance(default, numbers.Real):
        return float
    return str if isinstance(default, str) else None


def _from_text(kind: type, text: str) -> object:
    if kind is bool:
        return text == "true"
    return int(float(text)) if kind is int else kind(text)


class GivenPolicy:
    """A policy's maker, and the settings that it takes.

    Each parameter whose default is an int, a float, a bool or a str is a setting, which a
    scenario can change, sweep and tune.
    """

    def __init__(self, name: str, maker: PolicyMaker) -> None:
        if not inspect.isclass(maker) and has_hooks(maker):
            raise InputError(
                f"the policy {name!r} is an object, and each run needs its own; give its class, "
                "or a function that returns one, such as lambda: agent"
            )
        if not callable(maker):
            raise InputError(f"the policy {name!r} is {maker!r}; give a class")
        self._maker = maker
        inner = maker.func if isinstance(maker, functools.partial) else maker
        #: None if only an object can show which hooks it has.
        self.known_class = inner if inspect.isclass(inner) and has_hooks(inner) else None
        self._types: dict[str, type] = {}
        #: Each setting's default, as the engine reads it.
        self.defaults: dict[str, str] = {}
        for key, parameter in inspect.signature(maker).parameters.items():
            if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
                continue
            if parameter.default is parameter.empty:
                raise InputError(
                    f"the policy {name!r} needs the argument {key!r}; give that a default, or "
                    "fill it in with functools.partial. A policy is a class with a hook such as "
                    "schedule, or a function that returns an object of one"
                )
            kind = _type_of(parameter)
            text = str(kind(parameter.default)) if kind else ""
            is_infinite = kind is float and not abs(parameter.default) <= 1e15
            if kind and not is_infinite and key not in ("kind", "name"):
                self._types[key] = kind
                self.defaults[key] = text.lower() if kind is bool else text

    def instance(self, settings: Mapping[str, str]) -> object:
        """Make the policy of one run."""
        given = {key: kind for key, kind in self._types.items() if key in settings}
        return self._maker(**{key: _from_text(kind, settings[key]) for key, kind in given.items()})
