"""The pages of owners, repositories, incidents, tests and jobs."""

from aiohttp import web

routes = web.RouteTableDef()
