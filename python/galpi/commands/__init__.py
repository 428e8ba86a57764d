"""A module per command, and what the commands share."""
