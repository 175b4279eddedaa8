"""PostgreSQL and Valkey for one machine, and the processes that use them."""
