"""Prints the folder under a prefix where this Python looks for packages, or else would."""
import os
import site
import sys

prefix = os.path.normpath(sys.argv[1])
searched = (os.path.relpath(folder, prefix) for folder in site.getsitepackages())
usual = "lib/python{}.{}/site-packages".format(*sys.version_info)
print(next((folder for folder in searched if folder.startswith("lib/")), usual))
