"""Short lessons: an idea, a prediction, and a run that settles it."""
