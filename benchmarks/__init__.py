"""Timings, each beside its target and its peers. Run them with `python -m benchmarks`."""
