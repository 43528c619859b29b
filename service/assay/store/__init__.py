"""Tables and their migrations, the queries on them, their typed rows, and the formats of what is stored."""
