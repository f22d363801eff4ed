"""What fitted models rely on."""
