"""Planning in a world whose transitions and rewards are known."""
