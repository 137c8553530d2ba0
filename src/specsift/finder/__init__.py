"""From a maker's name and a model to the page that specifies it."""
