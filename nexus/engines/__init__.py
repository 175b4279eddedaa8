"""One interface to language models, with a local and a remote engine behind it."""
