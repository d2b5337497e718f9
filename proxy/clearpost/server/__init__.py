"""The HTTP server: `app` builds the Flask application, and `run` serves it with gunicorn."""

DEFAULT_PORT = 8642
