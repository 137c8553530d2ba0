"""Products as an ontology, in GoodRelations' terms or plain, after the IRIS tool."""
