"""Tables, migrations and the work queue."""
