"""Text files: an article a line, a block of lines or a file, or a table under the name .txt."""

import re
from collections.abc import Iterator, Mapping

import pandas as pd

from galpi.readers.delimited import find_layout
from galpi.readers.options import ArticleUnit, ReadOptions, option
from galpi.readers.table import Notes, Table, counted

_LONGEST_TITLE = 200
_HEADLINE = re.compile(rf"([^\t\n]{{1,{_LONGEST_TITLE}}})\t")


def holds_table(text: str, options: ReadOptions) -> bool:
    """Prose has commas too, so without column names only regular tabs make a table."""
    if options.article_per is not None:
        return False
    if options.header:
        return True
    layout = find_layout(text, options)
    if "\n" not in text.strip() or layout.width < 2:
        return False
    return layout.evenness >= 0.8 and (layout.has_names or layout.has_tabs)


def read_lines(source: str, text: str, unit: ArticleUnit, notes: Notes) -> Table:
    articles = dict(_articles(text, unit))
    notes.say(
        f"{source}: each {unit} that is not blank is an article. "
        f"To change that, set {option('article_per')}."
    )
    frame = pd.DataFrame({"text": list(articles.values())}, dtype=object)
    return Table(source, frame, [f"line {number}" for number in articles])


def _articles(text: str, unit: ArticleUnit) -> Iterator[tuple[int, str]]:
    block: list[str] = []
    for number, line in enumerate([*text.split("\n"), ""], 1):
        if block and (unit == "line" or not line.strip()):
            yield number - len(block), "\n".join(block)
            block = []
        if line.strip():
            block.append(line)


def read_article_files(source: str, texts: Mapping[str, str], notes: Notes) -> Table:
    """A record per file, given each text under its relative path."""
    notes.say(
        f"{source}: each of {counted(len(texts), 'text file')} is an article. "
        f"To change that, set {option('article_per')}."
    )
    columns = {"id": list(texts), "text": list(texts.values())}
    headlines = [_HEADLINE.match(text) for text in texts.values()]
    if 2 * sum(map(bool, headlines)) > len(texts):
        notes.say(f"{source}: what stands before a tab in a file's first line is its title.")
        columns["title"] = [match[1] if match else "" for match in headlines]
        columns["text"] = [
            text[match.end() if match else 0 :]
            for text, match in zip(texts.values(), headlines, strict=True)
        ]
    folders = [name.rpartition("/")[0] for name in texts]
    if any(folders):
        columns["folder"] = folders
    return Table(source, pd.DataFrame(columns, dtype=object), list(texts))
