"""Documents with known facts, and an endpoint that extracts them."""

import json

from tests.support.hall import eventually

PROFILE = """Date: 10 January 2023

Nordvik Pumps is an engineering company headquartered in Bergen. Its chief executive is Ana Ruiz. \
The company makes the Heron pump.
"""
NEWS = "On 3 March 2024, Nordvik Pumps appointed Tom Berg as its new chief executive."

KNOWN = {
    "headquartered in Bergen": ("Nordvik Pumps", "headquartered in", "Bergen"),
    "Its chief executive is Ana Ruiz.": ("Ana Ruiz", "is CEO of", "Nordvik Pumps"),
    "The company makes the Heron pump.": ("Nordvik Pumps", "makes", "Heron pump"),
    NEWS: ("Nordvik Pumps", "appointed", "Tom Berg"),
}


def extractor(known=KNOWN):
    """Proposes each fact whose quote is in the passage."""

    def script(call):
        passage, fields = call.messages[-1]["content"], ("quote", "subject", "relation", "object")
        found = [(quote, *fact) for quote, fact in known.items() if quote in passage]
        return json.dumps({"facts": [dict(zip(fields, each, strict=True)) for each in found]})

    return script


def control(api, project, **changes):
    return api.patch(f"projects/{project}/extraction/", json=changes).raise_for_status().json()


def reaches(api, project, state):
    path = f"projects/{project}/extraction/"
    return eventually(lambda: (now := api.read(path))["state"] == state and now, 180)


def extracted(api, files):
    """A new project, once all its files have been read for facts."""
    project = api.project()
    for name, text in files.items():
        api.upload(project, name, text.encode())
    control(api, project, daily_cap=100)
    reaches(api, project, "idle")
    return project


def holding(api, project, **query):
    found = api.read(f"projects/{project}/facts/", **query)["results"]
    return {(fact["relation"], fact["object"]) for fact in found}
