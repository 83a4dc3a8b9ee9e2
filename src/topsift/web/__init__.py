"""The web app: thin Django views over a review, served by waitress."""
