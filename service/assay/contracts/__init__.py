"""What is asked: a schema, a prompt and rules under one name and version."""
