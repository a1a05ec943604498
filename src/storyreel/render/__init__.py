"""From a composition to an MP4 or to HLS segments, by way of pieces that reels can share."""
