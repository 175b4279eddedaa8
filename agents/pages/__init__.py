"""The pages on which people meet a team, and the socket that keeps a thread's page live."""
