"""The simulator: a pure function from a job, a scenario and rules to a trace."""
