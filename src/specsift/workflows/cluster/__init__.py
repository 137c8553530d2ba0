"""`extract` on a Dask cluster: shards in, one part for each out."""

from specsift.workflows.cluster.driver import extract_on_cluster
from specsift.workflows.cluster.folder import ShardReport

__all__ = ["ShardReport", "extract_on_cluster"]
