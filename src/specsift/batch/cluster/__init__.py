"""`extract` on a Dask cluster: shards in, one part for each out."""

from specsift.batch.cluster.driver import extract_on_cluster
from specsift.batch.cluster.folder import ShardReport

__all__ = ["ShardReport", "extract_on_cluster"]
