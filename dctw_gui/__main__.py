"""`python -m dctw_gui` is the `dctw` command."""

from dctw_gui.cli import main

if __name__ == "__main__":
    main(prog_name="dctw")
