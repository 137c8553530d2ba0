"""What a `Table` says, whatever its format: its headings, orientation and columns' roles."""
