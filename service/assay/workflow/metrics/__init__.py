"""What the service reports to Prometheus."""
