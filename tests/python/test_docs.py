"""The manual's examples run, its links resolve, and its API page is complete.

A page's `python` blocks and the `galpi` commands of its `sh` blocks run in order, in one folder.
Other commands do not run, nor does anything that matches NEEDS_A_CLUSTER or imports an absent PEER.
"""

import doctest
import inspect
import json
import re
import shlex
import shutil
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

import pandas as pd
import pytest
from typer.testing import CliRunner

import galpi
from galpi.cli import app
from galpi.models import MODELS, base
from galpi.reporting import outputs

ROOT = Path(__file__).parents[2]
SAMPLE = ROOT / "corpora" / "sample.jsonl"
PAGES = sorted(
    path.relative_to(ROOT).as_posix()
    for path in [*ROOT.glob("README*.md"), *ROOT.glob("docs/**/*.md")]
)
# These must run as they stand. The other pages may assume the names in `given`.
SELF_CONTAINED = {"README.md", "README.ko.md", "docs/tutorial.md"}

BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"(?:^|&&) *(?:\w+=\S+ +)*(?:python -m )?galpi ([^&|>\n]*)", re.MULTILINE)
NEEDS_A_CLUSTER = re.compile(r"://|:8786|\bclient\b", re.IGNORECASE)
PEER = re.compile(r"^(?:import|from) (tomotopy|gensim|pyLDAvis)\b", re.MULTILINE)
MOST_SWEEPS = 100


def text_of(page):
    return (ROOT / page).read_text("utf-8")


def examples_of(page):
    """(language, code) for each Python block and each command that can run here."""
    examples = []
    for language, code in BLOCK.findall(text_of(page)):
        if language == "python" and all(map(find_spec, PEER.findall(code))):
            examples.append((language, code))
        elif language == "sh":
            examples += [(language, line) for line in COMMAND.findall(code.replace("\\\n", " "))]
    return [example for example in examples if not NEEDS_A_CLUSTER.search(example[1])]


@pytest.fixture(scope="module")
def articles():
    return pd.DataFrame(map(json.loads, SAMPLE.read_text("utf-8").splitlines()))


@pytest.fixture(scope="module")
def corpus():
    return galpi.read(SAMPLE)


@pytest.fixture(scope="module")
def bigkinds(articles, corpus):
    days = articles["date"].str.replace("-", "")
    return pd.DataFrame(
        {
            "뉴스 식별자": [f"01100101.{day}{row:09}" for row, day in enumerate(days)],
            "일자": days,
            "언론사": articles["press"],
            "제목": articles["title"],
            "키워드": [",".join(corpus.tokens(row)) for row in range(len(corpus))],
            "본문": articles["text"].str[:200],
            "분석제외 여부": pd.Series({5: "중복", 9: "예외"}),
        }
    )


@pytest.fixture(scope="module")
def files(tmp_path_factory, articles, bigkinds):
    """A folder with every file that the examples read."""
    folder = tmp_path_factory.mktemp("files")
    (folder / "corpora").mkdir()
    shutil.copy(SAMPLE, folder / "corpora")
    (folder / "articles").mkdir()
    bigkinds[:180].to_excel(folder / "NewsResult.xlsx", index=False)
    bigkinds[180:].to_excel(folder / "NewsResult-later.xlsx", index=False)
    articles.to_excel(folder / "articles.xlsx", index=False)
    articles.to_csv(folder / "articles.csv", index=False)
    for name in ("2023.csv", "new.csv", "later.csv", "articles/part.csv"):
        articles[:30].to_csv(folder / name, index=False)
    articles[30:60].to_json(folder / "2024.jsonl.gz", orient="records", lines=True)
    (folder / "names.txt").write_text("0: 부동산\n2: 반도체 산업\n", "utf-8")
    (folder / "stopwords.txt").write_text("감독\n", "utf-8")
    (folder / "synonyms.txt").write_text("인공지능, AI\n", "utf-8")
    return folder


@pytest.fixture
def given(articles, corpus, bigkinds):
    return {
        "galpi": galpi,
        "corpus": corpus,
        "model": galpi.LDA(8).fit(corpus),
        "docs": [corpus.tokens(row) for row in range(len(corpus))],
        "texts": list(articles["text"]),
        "text": articles["text"][0],
        "frame": bigkinds[:30].rename(columns={"뉴스 식별자": "번호"}),
    }


@pytest.fixture
def less_work(monkeypatch):
    """Chains are short, and a folder of results gets only its first figure."""
    run_chain, figures_of = base.run_chain, outputs.figures_of

    def run_briefly(chain, n_sweeps, *rest):
        run_chain(chain, MOST_SWEEPS if n_sweeps is None else min(n_sweeps, MOST_SWEEPS), *rest)

    monkeypatch.setattr(base, "run_chain", run_briefly)
    monkeypatch.setattr(outputs, "figures_of", lambda it: dict(islice(figures_of(it).items(), 1)))


@pytest.mark.usefixtures("less_work")
@pytest.mark.parametrize("page", [page for page in PAGES if examples_of(page)])
def test_examples_run(page, files, given, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(files, tmp_path / "work"))
    names = {} if page in SELF_CONTAINED else given
    for language, code in examples_of(page):
        if language == "sh":
            arguments = shlex.split(code, comments=True)
            result = CliRunner().invoke(app, arguments, catch_exceptions=False)
            assert result.exit_code == 0, f"galpi {code}\n{result.output}"
        elif code.startswith(">>>"):
            session = doctest.DocTestParser().get_doctest(code, names, page, page, 0)
            assert not doctest.DocTestRunner(verbose=False).run(session).failed
        else:
            exec(compile(code, f"<an example in {page}>", "exec"), names)


def test_the_readmes_commands_and_example_are_among_those_run():
    for page in ("README.md", "README.ko.md"):
        [(_, command), (_, example)] = examples_of(page)
        assert shlex.split(command, comments=True) == ["demo"]
        assert example.startswith("import galpi")


def anchors_of(path):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.+)", BLOCK.sub("", path.read_text("utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES)
def test_relative_links_resolve(page):
    broken = []
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", BLOCK.sub("", text_of(page))):
        name, _, anchor = link.partition("#")
        target = (ROOT / page).parent / name if name else ROOT / page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            broken.append(link)
    assert not broken


@pytest.mark.parametrize("readme", ["README.md", "README.ko.md"])
def test_the_readme_lists_every_page(readme):
    text = text_of(readme)
    assert not [page for page in PAGES if page != readme and f"]({page})" not in text]


@pytest.mark.parametrize("name", galpi.__all__)
def test_the_api_page_has_each_public_name_and_its_defaults(name):
    row = re.compile(rf"^\| \[?`{name}`", re.MULTILINE)
    sections = [part for part in text_of("docs/api.md").split("\n## ") if row.search(part)]
    assert sections, f"docs/api.md has no row for {name}"
    public = getattr(galpi, name)
    function = public.__init__ if inspect.isclass(public) else public
    parameters = inspect.signature(function).parameters if inspect.isfunction(function) else {}
    defaults = [
        f"{it.name}={it.default!r}".replace("'", '"')
        for it in parameters.values()
        if it.default is not it.empty
    ]
    assert not [default for default in defaults if default not in "".join(sections)]


@pytest.mark.parametrize("model", MODELS.values())
def test_the_api_page_has_each_fitted_attribute(model):
    attributes = [name for name in dir(model) if re.fullmatch(r"[a-z]\w*_", name)]
    assert not [name for name in attributes if f"`{name}`" not in text_of("docs/api.md")]
