"""The dialogs of the Export menu."""
