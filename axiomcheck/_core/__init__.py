"""What every other layer speaks in: axioms, distances, findings and errors."""
