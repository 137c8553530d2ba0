"""Web search engines behind one interface, `engine.Engine`, and `panel.Panel` to ask them all."""
