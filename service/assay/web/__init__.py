"""The review app: pages rendered on the server, beside the API."""
