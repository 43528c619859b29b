"""OpenAI's Chat Completions protocol, as another way to submit an ordinary extraction.

Start at `routes`. On the way in, `requests` parses the body, `conversation` and `parts` find the prompt and
the document, `wanted` finds the caller's schema, and `orders` makes a submission of them. On the way out,
`waiting` gets the outcome, `replies` turns it into a record or a refusal, and `completions` writes that.
"""
