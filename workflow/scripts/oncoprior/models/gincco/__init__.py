"""GINCCo: a network whose hidden units are protein complexes."""
