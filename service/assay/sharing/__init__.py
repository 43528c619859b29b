"""What tenants share, such as threads and memory, handed out so that no tenant can take it all."""
