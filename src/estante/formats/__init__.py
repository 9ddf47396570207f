"""Users' files in, tables and annotated text out. Import each reader from its own module."""
