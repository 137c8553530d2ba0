"""What the workbench's pages and API ask of the catalogue, apart from HTTP."""
