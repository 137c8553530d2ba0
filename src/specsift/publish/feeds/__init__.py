"""Records as the files that shops and data warehouses import."""
