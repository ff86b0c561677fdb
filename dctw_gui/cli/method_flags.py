"""Command-line flags for the methods' options, made from their declarations."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import click

from dctw_gui.cli.common import PATH, say
from dctw_gui.core.errors import InputError

if TYPE_CHECKING:
    from dctw_gui.core.model import Model
    from dctw_gui.core.options import OptionSpec, Value
    from dctw_gui.project.document import Request

PREFIX = "method_"

method_option = click.option(
    "-m", "--method", default="auto", metavar="METHOD", help="One of `dctw methods`; by default auto."
)
model_option = click.option("--model", type=PATH, metavar="MODEL", help="Use a model from `dctw train`.")


class MethodCommand(click.Command):
    """A command with a flag for each method option. Its function gets those given as `options`.

    If its `--method` is a `click.Choice`, only those methods count.
    The flags are made only when the command is used, as listing the methods imports them all.
    """

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        return [*super().get_params(ctx), *self._flags]

    def invoke(self, ctx: click.Context) -> Any:
        names = [str(flag.name) for flag in self._flags]
        given = {name.removeprefix(PREFIX): ctx.params.pop(name) for name in names}
        ctx.params["options"] = {name: value for name, value in given.items() if value is not None}
        return super().invoke(ctx)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        own = [param for param in super().get_params(ctx) if isinstance(param, click.Option)]
        for title, params in (("Options", own), ("Method options (see `dctw methods NAME`)", self._flags)):
            if rows := [row for param in params if (row := param.get_help_record(ctx))]:
                with formatter.section(title):
                    formatter.write_dl(rows)

    @cached_property
    def _flags(self) -> list[click.Parameter]:
        from dctw_gui.methods.registry import all_methods

        users: dict[str, dict[str, OptionSpec]] = defaultdict(dict)
        kind = next(param.type for param in self.params if "--method" in param.opts)
        for name in kind.choices if isinstance(kind, click.Choice) else all_methods():
            for spec in all_methods()[name].options.specs():
                users[spec.name][name] = spec
        return [_flag(specs) for specs in users.values()]


def flag_name(option: str) -> str:
    """An option that shares its name with a flag of the commands gets `--method-` in front."""
    taken = ("anchor", "channels", "device", "features", "labels", "model", "rate", "region", "seed", "trim")
    return "--" + ((PREFIX if option in taken else "") + option).replace("_", "-")


def flag_form(spec: OptionSpec) -> str:
    return "|".join(spec.choices) or {bool: "", int: "N", float: "X", str: "TEXT"}[spec.type]


def _flag(specs: Mapping[str, OptionSpec]) -> click.Option:
    spec = next(iter(specs.values()))
    flag, help = flag_name(spec.name), f"{spec.help} [{', '.join(specs)}]"
    if all(other.type is bool for other in specs.values()):
        return click.Option([f"{flag}/--no-{flag[2:]}", PREFIX + spec.name], default=None, help=help)
    choices = dict.fromkeys(choice for other in specs.values() for choice in other.choices)
    return click.Option([flag, PREFIX + spec.name], metavar="|".join(choices) or flag_form(spec), help=help)


def options_for(methods: Sequence[str], given: Mapping[str, Any]) -> list[dict[str, Value]]:
    """For each method, the given flags that it has, typed and checked. A flag that none has is an error."""
    from dctw_gui.methods.registry import find_method

    specs = [{spec.name: spec for spec in find_method(name).options.specs()} for name in methods]
    for name in given:
        if not any(name in known for known in specs):
            message = f"{flag_name(name)} is not an option of {', '.join(methods)}"
            if name != "start":  # one command line with --start can be run with every method
                raise InputError(f"{message}. See `dctw methods {methods[0]}`.")
            say(f"{message}, and has no effect.")
    return [{name: _typed(known[name], given[name]) for name in given if name in known} for known in specs]


def request_for(
    method: str, model: Model | None, given: Mapping[str, Any], seed: int, device: str
) -> Request:
    """What the flags ask to be run. A model brings its own method."""
    from dctw_gui.project.document import Request

    if model and method not in ("auto", model.method):
        raise InputError(f"The model was trained with {model.method}, so it cannot be used with -m {method}.")
    method = model.method if model else method
    return Request(method, options_for([method], given)[0], seed, device)


def _typed(spec: OptionSpec, given: Any) -> Value:
    try:
        value = click.types.convert_type(spec.type)(given)
    except click.BadParameter:
        value = given
    spec.check(value)
    return value
