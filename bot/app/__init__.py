"""The server: `webhooks` queue `tasks` and `commands`, which read `ci` and then `publish`."""
