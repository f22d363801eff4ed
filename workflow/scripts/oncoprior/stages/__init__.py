"""The workflow's steps, each from files to files."""
