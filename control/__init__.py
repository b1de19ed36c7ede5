"""Acting in real time: keys, play loop, restarts, probing flights."""
