"""Speech to text: Whisper, on the stretches of a recording in which a voice is detected."""
