"""What runs the model: the vLLM client, its supervisor, and the embedded engine."""
