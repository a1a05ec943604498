"""A broadcast's scoreboard: its teams, score and clock. Start reading at `detector.py`."""
