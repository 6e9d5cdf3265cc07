"""Ways to bring a vehicle or a force to a Threat Value."""
