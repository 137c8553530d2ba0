"""Questions about the specifications of products. `answering.py` is the outline."""
