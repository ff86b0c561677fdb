"""The icon and other files that ship with the program."""
