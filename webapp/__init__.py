"""Dagplay: draw a job, break it, and watch it replay."""
