"""Results as tables, figures, a report, files and terminal output."""
