"""The service and the `edgematch` command. Its routes, flags and settings are public; its Python is not."""
