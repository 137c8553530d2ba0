"""Many inputs to their records, in order: fetched ahead, on processes or on a cluster."""
