"""What the command and the web app call."""
