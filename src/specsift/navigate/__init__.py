"""Which page to fetch next: from a maker's name and a model to the page that specifies it.

After Walther, Hähne, Schuster and Schill, "Locating and Extracting Product Specifications from
Producer Websites" (ICEIS 2010), section 3.
"""
