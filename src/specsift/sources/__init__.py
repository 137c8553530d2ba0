"""Inputs to documents: files, folders, standard input and HTTP."""
