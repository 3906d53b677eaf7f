"""What agents need in a world: tables, features and models."""
