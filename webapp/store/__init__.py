"""What users keep: tables, migrations and queries."""
