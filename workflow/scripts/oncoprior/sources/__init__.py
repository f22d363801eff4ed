"""Getting and parsing outside files."""
