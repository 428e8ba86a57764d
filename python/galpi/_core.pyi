from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Protocol

import numpy as np
from numpy.typing import NDArray

_Arrays = Mapping[str, NDArray[Any]]
_Floats = NDArray[np.float64]

MAX_TOPICS: int
MAX_CORRELATED_TOPICS: int
MAX_THREADS: int
MIN_PRIOR: float
MAX_PRIOR: float
WORD_ORDER_WARM_SWEEPS: int

def simd_level() -> str: ...
def require_memory(what: str, n_bytes: float, /) -> None: ...
def limit_simd_level(name: str, /) -> None: ...

class Corpus:
    def __init__(
        self,
        n_words: int,
        words: NDArray[np.uint32],
        links: NDArray[np.uint8],
        sentence_starts: NDArray[np.int64],
        document_starts: NDArray[np.int64],
        /,
    ) -> None: ...

class Schedule:
    __members__: ClassVar[dict[str, Schedule]]

class Peers(Protocol):
    @property
    def rank(self) -> int: ...
    @property
    def size(self) -> int: ...
    def exchange(self, messages: list[bytes], /) -> list[bytes]: ...

def share_documents(lengths: NDArray[np.int64], most_peers: int, /) -> list[int]: ...

class SamplerOptions:
    def __init__(
        self,
        seed: int,
        n_threads: int,
        learn_priors: bool,
        schedule: Schedule,
        peers: Peers | None,
        /,
    ) -> None: ...

class Chain:
    TRACE_INTERVAL: ClassVar[int]
    MAX_AUTOMATIC_SWEEPS: ClassVar[int]
    def train(
        self, n_sweeps: int | None, report: Callable[[int], object] | None = None
    ) -> None: ...
    def n_sweeps(self) -> int: ...
    def converged(self) -> bool: ...
    def log_likelihood(self) -> float: ...
    def estimate(self) -> dict[str, NDArray[Any]]: ...
    def current_estimate(self) -> dict[str, NDArray[Any]]: ...
    def state(self) -> dict[str, NDArray[Any]]: ...
    def restore(self, state: _Arrays, /) -> None: ...

class Predictor:
    def n_topics(self) -> int: ...
    def n_words(self) -> int: ...
    def infer(
        self, corpus: Corpus, by_sentence: bool, n_threads: int, /
    ) -> tuple[_Floats, _Floats]: ...
    def log_probabilities(self, corpus: Corpus, n_particles: int, n_threads: int, /) -> _Floats: ...
    def generate(
        self, shape: Corpus, seed: int, n_threads: int, /
    ) -> tuple[NDArray[np.uint32], NDArray[np.int32]]: ...

def count_cooccurrence(
    corpus: Corpus,
    documents: NDArray[np.int64],
    words: NDArray[np.uint32],
    list_size: int,
    window: int,
    n_threads: int,
    /,
) -> tuple[int, NDArray[np.int64]]: ...

class WordOrderPredictor(Predictor):
    def next_word(self, context: Corpus, linked: bool, /) -> _Floats: ...

def bigram_chain(
    corpus: Corpus,
    common: SamplerOptions,
    n_topics: int,
    alpha: _Floats,
    eta: float,
    backoff: bool,
    concentration: float,
    /,
) -> Chain: ...
def bigram_predictor(estimate: _Arrays, /) -> WordOrderPredictor: ...
def topical_ngram_chain(
    corpus: Corpus,
    common: SamplerOptions,
    n_topics: int,
    alpha: _Floats,
    eta: float,
    backoff: bool,
    concentration: float,
    /,
) -> Chain: ...
def topical_ngram_predictor(estimate: _Arrays, /) -> WordOrderPredictor: ...
def lda_chain(
    corpus: Corpus,
    common: SamplerOptions,
    n_topics: int,
    alpha: _Floats,
    eta: float,
    prior_counts: NDArray[np.int32],
    /,
) -> Chain: ...
def lda_predictor(estimate: _Arrays, /) -> Predictor: ...
def hdp_chain(
    corpus: Corpus,
    common: SamplerOptions,
    initial_topics: int,
    alpha: float,
    gamma: float,
    eta: float,
    /,
) -> Chain: ...
def ctm_chain(
    corpus: Corpus,
    common: SamplerOptions,
    n_topics: int,
    mean: _Floats,
    covariance: _Floats,
    eta: float,
    /,
) -> Chain: ...
def ctm_predictor(estimate: _Arrays, /) -> Predictor: ...
def sentence_lda_chain(
    corpus: Corpus, common: SamplerOptions, unit: int, alpha: _Floats, eta: float, /
) -> Chain: ...
def sentence_lda_predictor(estimate: _Arrays, /) -> Predictor: ...
def mglda_chain(
    corpus: Corpus,
    common: SamplerOptions,
    window: int,
    alpha: _Floats,
    local_alpha: _Floats,
    kind_prior: _Floats,
    window_prior: float,
    eta: float,
    /,
) -> Chain: ...
def mglda_predictor(estimate: _Arrays, /) -> Predictor: ...
