"""A person against an agent: matches, levels, advice and races, with no screen in sight."""
