"""`cityhall eval`: quality and speed on public data, measured through the real API."""
