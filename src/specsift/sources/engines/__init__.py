"""Web search engines behind one interface, and `Metasearch` to ask them all."""
