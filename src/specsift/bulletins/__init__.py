"""Price bulletins and price files to price rows, and into the catalogue."""

#: The most pages that `follow` fetches from one address, unless told otherwise.
MAX_PAGES = 200
