"""What all questions share: their words, numbers and dates, and the wording of answers."""
