"""The bird's world: flights to a model, network inputs, rewards, the compiled simulator."""
