"""From files, folders and DataFrames to articles: texts, and a table of what is known of each."""
