"""Finding the text around a story: a module for each kind, which yields spans to remove.

A word such as 기자 or 사진 is removed for where and how it stands, never for itself. Every pattern
is bounded or possessive, so time is linear in the length of the text.
"""
