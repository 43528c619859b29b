"""What reviewed records teach: examples, a second reading, confidence and the error bound."""
