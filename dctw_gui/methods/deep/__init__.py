"""The networks of DCCA and DCTW. Most modules here load torch, so import them only when they are to run."""
