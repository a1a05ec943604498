"""From valued episodes and a length to the clips of a reel. No I/O."""
