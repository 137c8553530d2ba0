"""Records to text: JSON, JSON Lines and tables."""
