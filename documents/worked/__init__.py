"""The parts of a worked solution."""
