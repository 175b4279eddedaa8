"""What each command does once Django is set up. `cityhall.cli` reads the arguments."""
