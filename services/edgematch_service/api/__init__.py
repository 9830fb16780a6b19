"""The HTTP API: routes and schemas, and no SQL."""
