"""Any server with OpenAI's chat completions and JSON Schema output, under ASSAY_ENGINE_KIND=openai.

`server` speaks the common protocol, and `ollama` that server's own. `recognising` asks a server what it is,
and `probes` tries what it can do. `fitting` sees that no prompt is cut. `client` is the engine.
"""
