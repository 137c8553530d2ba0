"""Records to text: JSON, JSON Lines, tables and spreadsheets."""
