"""The back end of the web app: a folder of recordings, its viewers, and their edits."""
