"""Styles, scripts and icons, packaged as `webapp.static`."""
