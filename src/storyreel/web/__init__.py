"""The local web app: routes over `api.viewing`, and the page that calls them."""
