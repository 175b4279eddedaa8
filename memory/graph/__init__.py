"""A project's knowledge graph: entities, and facts that know their source and their dates."""
