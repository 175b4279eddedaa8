"""From a grid of cells, as a person laid it out, to tables with a type for each column."""
