"""Model engines and the model store. Nothing here imports Django."""
