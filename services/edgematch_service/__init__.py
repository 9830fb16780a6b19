"""The service and the `edgematch` command. Public are its routes, flags and settings, and `client`."""
