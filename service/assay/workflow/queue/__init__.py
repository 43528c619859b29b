"""From submission to outcome: taking a document in, claiming it, running it and telling who waits."""
