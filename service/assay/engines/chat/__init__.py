"""What every engine behind HTTP shares: OpenAI's chat completions, as vLLM and the other servers speak it."""
