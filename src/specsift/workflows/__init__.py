"""What ties sources and readers together: batches, fetching ahead and worker processes."""
