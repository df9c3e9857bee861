"""Reading, editing and writing source files."""
