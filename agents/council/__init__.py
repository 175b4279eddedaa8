"""The built-in team: Sibyl routes, a specialist drafts, Nyx reviews, and a decree follows."""
