"""Learning wrappers, templates, rules and terminology from pages and examples."""
