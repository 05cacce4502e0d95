"""The subjects of SKYLANCE's art, and the tools that paint them."""
