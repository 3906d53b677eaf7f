"""The playoff screens: choosing the entrants, the standings as they fill in, and the games."""
