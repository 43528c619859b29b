"""`assay serve` on several cores.

    parent ─┬─ vLLM, if it is supervised
            └─ template ─┬─ child 0
                         └─ child 1

Each child serves and works as a whole replica does, on the same database. The parent has what a host has only
one of: the port, the engine's slots, and the quotas of memory and cores. The template forks the children.
"""
