"""The local web app: HTTP routes, the page that calls them, and the back end in `workspace`."""
