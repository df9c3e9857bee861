"""What a job does under every combination of failures and branches, decided by a SAT solver."""
