"""Reading one input within limits of time and memory, so that it cannot end or stall a batch.

`limited` interrupts Python code where it runs. `isolated` also survives native code that crashes,
hangs or takes all memory, at the cost of a child process.
"""

from specsift.isolation.limits import allow_memory, allow_seconds, can_limit, is_child, limited
from specsift.isolation.pool import isolated

__all__ = ["allow_memory", "allow_seconds", "can_limit", "is_child", "isolated", "limited"]
