"""Costly work, done in processes apart from the service.

A thread won't do. It shares the interpreter's lock, so one long search of a text silences every request; it
can't be stopped at a deadline; and the memory that it runs out of is the service's.
"""
