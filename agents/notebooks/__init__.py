"""How citizens use their notebooks. `memory.notebooks` stores and searches them."""
