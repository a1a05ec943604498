"""What the web app calls: a folder of recordings, and a viewer who sits down with one and steers its cut."""
