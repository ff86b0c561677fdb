"""One module for each command, named after it, that defines `command`.

`dctw --help` imports them all, so each imports the rest of the program only inside its function.
"""
