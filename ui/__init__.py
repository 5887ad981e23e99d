"""What two or more pages share. What only one page uses is in that page's folder."""
