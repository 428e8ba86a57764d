"""Corpora and chains on the workers of a Dask cluster. See docs/cluster.md."""

from galpi.cluster.sharded import ShardedCorpus

__all__ = ["ShardedCorpus"]
