"""What a fitted model says about a corpus."""
