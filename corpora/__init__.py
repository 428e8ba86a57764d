"""The built-in sample of Korean news, and a generator of corpora with known topics."""
