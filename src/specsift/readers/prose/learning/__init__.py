"""Rules and scores induced from texts and the values wanted from them."""
