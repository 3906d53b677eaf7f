"""The textbooks' figures, each beside what rlplay gets when it repeats the experiment."""
