"""Learnt models, run on NumPy: linear models, trees and a small network."""
