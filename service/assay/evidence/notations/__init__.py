"""The ways to print a number other than by its own digits: `$2.5M`, `thirty`, `FREE`, `15.00 DR`."""
