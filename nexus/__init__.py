"""Model engines and the model store. Nothing here imports Django."""

import os

# Its Linux build reports usage to its maker, unless this is set before it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
