"""From raw text to terms, and from terms to a vocabulary."""
