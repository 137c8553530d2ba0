"""A default for callers that do not hand their domain in yet."""

from specsift.knowledge.domain import load_domain

TODO_DOMAIN = load_domain()
