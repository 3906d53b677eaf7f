"""A run: advancing it, and measuring how well it has learned."""
