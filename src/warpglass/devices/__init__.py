"""Device limits as data, and occupancy."""
