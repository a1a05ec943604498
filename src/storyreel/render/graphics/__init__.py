"""What is drawn over the picture: which graphic is up when, its lettering, and its pixels."""
