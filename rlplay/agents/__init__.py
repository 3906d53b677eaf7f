"""How to learn. `td.py` holds the update rule that most agents share; `registry.py` lists them."""
