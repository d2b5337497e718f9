"""Google's Perspective API, answered by the chain (see docs/perspective.md)."""

VERSION = "v1alpha1"
PREFIX = f"/{VERSION}/"
