"""The views in the tabs at the right."""
