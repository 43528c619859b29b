"""What the decoder may write."""
