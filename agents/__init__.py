"""Citizens, teams, and the harness that runs them."""
