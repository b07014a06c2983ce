"""Make the site, the slides and the book from the lessons."""
