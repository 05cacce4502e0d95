"""SKYLANCE, an arcade flyer for scanstage. docs/python.md says where to start reading."""
