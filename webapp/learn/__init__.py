"""Lessons, generated questions, misconceptions and the review schedule."""
