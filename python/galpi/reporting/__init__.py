"""Results as tables, files and terminal output."""
