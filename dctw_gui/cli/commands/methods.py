from __future__ import annotations

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from dctw_gui.cli.common import json_option, print_json
from dctw_gui.cli.method_flags import flag_form, flag_name

if TYPE_CHECKING:
    from dctw_gui.methods.shared.method import Method


@click.command("methods")
@click.argument("names", nargs=-1, metavar="[NAME]...")
@json_option
def command(names: tuple[str, ...], as_json: bool) -> None:
    """List the methods, or describe some with their options."""
    from dctw_gui.methods.registry import all_methods, find_method

    methods = [find_method(name) for name in names or all_methods()]
    if as_json:
        print_json([_facts(method) for method in methods])
        return
    page = click.get_current_context().make_formatter()
    if names:
        for method in methods:
            _describe(method, page)
    else:
        page.write_dl([(method.name, f"{method.title}. {method.summary}") for method in methods])
    click.echo(page.getvalue(), nl=False)


def _describe(method: Method[Any], page: click.HelpFormatter) -> None:
    with page.section(f"{method.name} ({method.title})"):
        page.write_text(method.summary)
        rows = [
            (f"{flag_name(spec.name)} {flag_form(spec)}", f"{spec.help} [default: {spec.default}]")
            for spec in method.options.specs()
        ]
        if rows:
            page.write_paragraph()
            page.write_dl(rows)


def _facts(method: Method[Any]) -> dict[str, Any]:
    options = [
        asdict(spec) | {"type": spec.type.__name__, "flag": flag_name(spec.name)}
        for spec in method.options.specs()
    ]
    fields = ("name", "title", "summary", "learns_space", "needs_labels", "respects_anchors")
    return {field: getattr(method, field) for field in fields} | {"options": options}
