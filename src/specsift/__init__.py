"""From a product page to its spec sheet."""
