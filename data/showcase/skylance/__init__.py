"""SKYLANCE, an arcade flyer for scanstage. docs/showcase.md says where to start reading."""
