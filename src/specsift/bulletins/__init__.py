"""Price bulletins and price files to price rows, and into the catalogue."""
