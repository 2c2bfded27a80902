"""Speed, as ratios to a peer that is timed in the same run. `make bench` prints them all."""
