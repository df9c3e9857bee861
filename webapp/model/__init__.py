"""Frozen values: jobs, scenarios and traces."""
