"""Laying out and drawing graphs."""
