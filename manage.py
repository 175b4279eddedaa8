#!/usr/bin/env python
"""Django's own commands, with the servers of CITYHALL_HOME running around them."""

import sys

from django.core.management import execute_from_command_line

from cityhall.home import Home
from cityhall.services.embedded import EmbeddedServers
from cityhall.startup import set_up_django

if __name__ == "__main__":
    with EmbeddedServers(Home.from_environment()):
        set_up_django()
        execute_from_command_line(sys.argv)
