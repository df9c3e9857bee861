"""The gallery, packaged as `webapp.sample_jobs`."""
