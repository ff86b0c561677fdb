import click

from dctw_gui.cli.window import open_window


@click.command("demo")
def command() -> None:
    """Open the window on generated recordings, and align them."""
    open_window([], demo=True)
