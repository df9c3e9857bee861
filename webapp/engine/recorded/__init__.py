"""Real runs: replaying a record, judging it by the rules, and forking a scenario from it."""
