"""What happens around every command: option groups, messages, errors and Ctrl-C."""

import io
import logging
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import fields, is_dataclass
from inspect import Parameter, Signature, signature
from typing import Annotated, Any

import typer

from galpi.reporting.terminal import harmless

logger = logging.getLogger("galpi")

INTERRUPTED = 130
_QUIET = Parameter(
    "quiet",
    Parameter.KEYWORD_ONLY,
    default=False,
    annotation=Annotated[bool, typer.Option("--quiet", "-q", help="Show no notes or progress.")],
)


def as_command(function: Callable[..., None]) -> Callable[..., None]:
    """Wrap a function for typer. A parameter that is a dataclass becomes an option per field."""
    declared = signature(function).parameters.values()
    groups: dict[str, Any] = {p.name: p.annotation for p in declared if is_dataclass(p.annotation)}
    parameters = [p for p in declared if p.name not in groups]
    parameters += [p for group in groups.values() for p in signature(group).parameters.values()]

    def command(quiet: bool, **values: Any) -> None:
        with _messages_shown(quiet), _errors_explained():
            gathered = {
                name: group(**{field.name: values.pop(field.name) for field in fields(group)})
                for name, group in groups.items()
            }
            function(**values, **gathered)

    flat = [*(p.replace(kind=Parameter.KEYWORD_ONLY) for p in parameters), _QUIET]
    command.__signature__ = Signature(flat)  # type: ignore[attr-defined]
    command.__annotations__ = {p.name: p.annotation for p in flat}
    command.__name__, command.__doc__ = function.__name__, function.__doc__
    return command


def shows_progress() -> bool:
    return sys.stderr.isatty() and logger.isEnabledFor(logging.INFO)


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        label = f"{record.levelname.title()}: " if record.levelno >= logging.WARNING else ""
        return label + harmless(record.getMessage())


@contextmanager
def _messages_shown(quiet: bool) -> Iterator[None]:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a terminal may lack Hangul or Hanja
    handler, level = logging.StreamHandler(), logger.level
    handler.setFormatter(_Formatter())
    logger.addHandler(handler)
    logger.setLevel(logging.WARNING if quiet else logging.INFO)
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: logger.warning("%s", message)
            yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)


@contextmanager
def _errors_explained() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        logger.warning("Interrupted.")
        raise typer.Exit(INTERRUPTED) from None
    except BrokenPipeError:
        raise  # typer exits quietly, as `| head` expects
    except (ValueError, OSError, MemoryError) as error:
        logger.error("%s", _explanation(error))
        raise typer.Exit(1) from None


def _explanation(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "There is not enough memory. Use fewer articles or topics, or a higher --min-df."
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}."
    return str(error)
