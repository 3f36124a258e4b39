"""Downloads, archives and tables."""
