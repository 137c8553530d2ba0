"""What the finder and the crawler know of a site: its addresses, links and sitemaps."""
