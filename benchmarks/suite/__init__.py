"""What `python -m benchmarks` is made of: the list, what each entry needs, and running them."""
