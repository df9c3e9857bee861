"""The web app: one blueprint per page."""
