"""What the views share: the session, its clock, and work in the background."""
