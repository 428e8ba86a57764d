from galpi import Corpus, PlainTokenizer
from galpi.token_arrays import Link


def test_sentences_and_stop_list():
    text = 'Dr. Lee\'s team won 3.5 points in the U.S. final. "It was hard!" Fans\ncheered.\n\nNext'
    assert PlainTokenizer()(text) == [
        ["dr", "lee", "team", "won", "points", "u.s", "final"],
        ["hard"],
        ["fans", "cheered"],
        ["next"],
    ]


def test_every_word_can_be_kept():
    tokenizer = PlainTokenizer(english_stopwords=False, lowercase=False)
    assert tokenizer("They love each other. I don’t pay 1,000.") == [
        ["They", "love", "each", "other"],
        ["I", "don't", "pay", "1,000"],
    ]


def test_lower_case_text_has_sentences():
    assert PlainTokenizer()("dogs bark. cats purr.") == [["dogs", "bark"], ["cats", "purr"]]


def test_other_scripts():
    assert PlainTokenizer()("Größe café हिन्दी भाषा 물 예산") == [
        ["größe", "café", "हिन्दी", "भाषा", "물", "예산"]
    ]


def test_lists_and_addresses():
    tokenizer = PlainTokenizer(["Bank of England"], ["Rates"], {"UK": "Britain"})
    text = "The Bank of England cut UK rates: see www.example.com/rates or the bank of Spain"
    assert tokenizer(text) == [["bank of england", "cut", "britain", "see", "bank", "spain"]]


def test_links_and_spans():
    corpus = Corpus.from_texts(
        ["Neural nets of cats, dogs. Owls hunt."], tokenizer=PlainTokenizer()
    )
    assert corpus.arrays.links.tolist() == [
        *[Link.BREAK, Link.SPACE, Link.GAP, Link.BREAK],
        *[Link.BREAK, Link.SPACE],
    ]
    assert corpus.sentence_spans.tolist() == [[0, 26], [27, 37]]
