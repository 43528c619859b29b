"""A tenant's contracts: admitting them, storing their versions, and their policies."""
