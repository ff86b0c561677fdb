"""Label tiers: their edits and their file formats."""
