"""What one viewer likes, as weights on episodes. No I/O."""
