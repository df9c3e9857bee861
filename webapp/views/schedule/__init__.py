"""The Schedule tab: what starts a job, and a calendar of the runs that follow."""
