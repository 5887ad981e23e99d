"""A user's analysis in words and charts, for the page, the command and the HTML report."""
