"""Moving a contract to another version: comparing, replaying, promoting and rolling back."""
