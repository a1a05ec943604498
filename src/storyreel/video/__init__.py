"""Reading media: probing files, and decoding their frames and sound."""
