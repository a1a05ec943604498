"""Finding a video's shots, with what each looks and sounds like."""
