"""Questions about published prices. `answering.py` is the outline."""
