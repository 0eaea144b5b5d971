"""PostGhost on Windows' own Python and wheels, under Wine."""
