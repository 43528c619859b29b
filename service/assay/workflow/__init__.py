"""What the service does: admit a contract, submit, work, review, deliver."""
