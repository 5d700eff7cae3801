"""The REST API, by area, and the few web pages."""

from bot.sandbox.routes import actions, app, checks, code, comments, issues, pulls

ROUTES = [route for area in (actions, app, checks, code, comments, issues, pulls) for route in area.routes]
