"""A reply to findings: parse, schema, evidence, rules."""
