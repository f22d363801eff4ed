"""What is known about the genes that models rely on."""
