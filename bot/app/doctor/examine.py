"""Runs every check that the settings allow."""

import asyncio

from bot.app.doctor.alerts import check_alerts
from bot.app.doctor.findings import Finding
from bot.app.doctor.local import check_credentials, check_database, check_files, check_mode
from bot.app.doctor.pages import check_pages
from bot.app.doctor.remote import check_github
from bot.settings import SettingsError, env_file, load_settings


async def examine() -> list[Finding]:
    try:
        settings = load_settings()
    except SettingsError as error:
        return [Finding("problem", "settings", str(error), f"Correct it in the environment or {env_file()}.")]
    findings = [
        *check_credentials(settings),
        *check_files(settings),
        *check_mode(settings),
        *check_pages(settings),
    ]
    findings += await asyncio.to_thread(check_database, settings)
    findings += await asyncio.to_thread(check_alerts, settings)
    if any(finding.level == "problem" and finding.check in ("app id", "key") for finding in findings):
        return [
            *findings,
            Finding("warning", "app", "GitHub was not asked: that takes the App's id and key."),
        ]
    return findings + await check_github(settings)
