"""The road from inputs to a plan, which the API, the command, batches and the web app all take."""
