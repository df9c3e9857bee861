"""Jinja templates, packaged as `webapp.templates`."""
