"""Pixels to a scene: capture, bird, pipes, game phase, and learning how they look."""
