"""What runs the model.

`base` says what an engine does, and `choose` lists the engines and picks one. `vllm/` talks to a vLLM server,
and can start one. `openai/` talks to any other server, and `chat/` is what those two share. `embedded/` runs
a small model in this process.
"""
