"""New articles are read as the training articles were."""

import pandas as pd

import galpi
from galpi.commands.inputs import grouping_as_trained
from galpi.commands.options import GroupOptions

TABLE = pd.DataFrame({"title": ["owl"], "text": ["cat dog"], "lead": ["dog owl owl"]})


def test_columns_titles_and_groups_are_saved_with_the_model(tmp_path):
    corpus = galpi.read(TABLE, text="lead", titles=False, tokenizer=galpi.PlainTokenizer())
    galpi.LDA(2, n_sweeps=1).fit(corpus.group(3, stride=2)).save(tmp_path / "m")
    model = galpi.load(tmp_path / "m")

    def tokens(table, **options):
        return galpi.read(table, preparation=model.preparation_, **options).tokens(0)

    assert tokens(TABLE) == ["dog", "owl", "owl"]
    assert tokens(TABLE.drop(columns="lead")) == ["dog"]
    assert tokens(TABLE, text="text", titles=True) == ["owl", "dog"]
    assert grouping_as_trained(GroupOptions(), model) == GroupOptions("3", 2)
    assert grouping_as_trained(GroupOptions("none"), model) == GroupOptions()
