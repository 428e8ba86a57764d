"""A small study whose answers are known, with hostile text wherever a user's text can be."""

from functools import cache

import numpy as np
import pandas as pd

import galpi

MARKUP, FORMULA = "</script><b>굵게</b>", "=1+1"
SUBJECTS = [
    ["폭우", "우산", "구름", "태풍", "장마", "침수"],
    ["투수", "홈런", "타자", "구단", "야구", "감독"],
    ["금리", "물가", "은행", "대출", "환율", "constructor"],
]


def corpus_with(**columns):
    """Rain rises over the year, and 가람일보 prints no baseball. None removes a column."""
    random, size = np.random.default_rng(0), 600
    rainy = random.random(size) < np.linspace(0.02, 0.8, size)
    subjects = np.where(rainy, 0, random.integers(1, 3, size))
    texts = [
        " ".join(
            f"{' '.join(random.choice([*SUBJECTS[part], '소식', '소식', '소식'], 7))}."
            for part in (subject, subject, subject, random.integers(3))
        )
        for subject in subjects
    ]
    metadata = {
        "id": [f"01100101.{n:017}" for n in range(size)],
        "title": [MARKUP, FORMULA] * (size // 2),
        "date": pd.date_range("2024-01-01", "2024-12-31", size).normalize(),
        "press": np.where((subjects == 1) | (random.random(size) < 0.4), MARKUP, "가람일보"),
        "url": ["javascript:void(0)"] * size,
    } | columns
    metadata = {name: cells for name, cells in metadata.items() if cells is not None}
    return galpi.Corpus.from_texts(
        texts, metadata, tokenizer=galpi.PlainTokenizer(), reprints=False, repeats=False
    )


@cache
def fitted():
    """The corpus, and a model in which topic n is SUBJECTS[n]."""
    corpus = corpus_with()
    model = galpi.LDA(3, n_sweeps=60, seed_words=SUBJECTS).fit(corpus)
    return model.name_topics(["날씨", MARKUP, FORMULA]), corpus
