"""X2Graph: each table row becomes a graph whose edges come from a knowledge base."""
