"""What a team server adds to the app's Django settings."""

from __future__ import annotations

from datetime import timedelta
from typing import Any

from topsift.web.settings import base_settings
from topsift.web.team.address import Address
from topsift.web.team.folder import ServerFolder
from topsift.web.team.site import TeamSite

MIN_PASSWORD_LENGTH = 10
LOGIN_LIFETIME = timedelta(days=14)

_LOGINS: dict[str, Any] = {
    "AUTH_USER_MODEL": "team.Account",
    "AUTHENTICATION_BACKENDS": [
        "axes.backends.AxesStandaloneBackend",
        "django.contrib.auth.backends.ModelBackend",
    ],
    "AUTH_PASSWORD_VALIDATORS": [
        {"NAME": f"django.contrib.auth.password_validation.{name}Validator", "OPTIONS": options}
        for name, options in (
            ("MinimumLength", {"min_length": MIN_PASSWORD_LENGTH}),
            ("UserAttributeSimilarity", {}),
            ("CommonPassword", {}),
            ("NumericPassword", {}),
        )
    ],
    "LOGIN_URL": "login",
    "LOGIN_REDIRECT_URL": "home",
    "SESSION_COOKIE_AGE": int(LOGIN_LIFETIME.total_seconds()),
    "SESSION_COOKIE_NAME": "topsift_login",
    "AXES_HANDLER": "topsift.web.team.throttle.Throttle",
    "AXES_USERNAME_CALLABLE": "topsift.web.team.throttle.attempted_username",
    "AXES_LOCKOUT_PARAMETERS": [["username", "ip_address"]],
    "AXES_FAILURE_LIMIT": 5,
    "AXES_COOLOFF_TIME": timedelta(minutes=15),
    "AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT": False,
    "AXES_RESET_ON_SUCCESS": True,
    "AXES_LOCKOUT_TEMPLATE": "team/locked.html",
    "AXES_DISABLE_ACCESS_LOG": True,
    "AXES_VERBOSE": False,
    # Kept out of the record of a failed login: people mistype passwords as names, and the page
    # that comes next may be an invitation.
    "AXES_SENSITIVE_PARAMETERS": ["username", "next"],
}

_BEHIND_TLS = {
    "SECURE_SSL_REDIRECT": True,
    "SECURE_HSTS_SECONDS": int(timedelta(days=365).total_seconds()),
    "SECURE_HSTS_INCLUDE_SUBDOMAINS": True,
    "SECURE_HSTS_PRELOAD": True,
    "SESSION_COOKIE_SECURE": True,
    "CSRF_COOKIE_SECURE": True,
    # The prefix stops a neighbouring subdomain from setting these cookies.
    "SESSION_COOKIE_NAME": "__Host-topsift_login",
    "CSRF_COOKIE_NAME": "__Host-topsift_csrf",
}


def team_settings(site: TeamSite, folder: ServerFolder, address: Address) -> dict[str, Any]:
    settings = base_settings(site, folder.secret_key()) | _LOGINS
    settings["INSTALLED_APPS"] = [
        "topsift.web.team",
        "django.contrib.auth",
        "django.contrib.contenttypes",
        "django.contrib.sessions",
        "axes",
        *settings["INSTALLED_APPS"],
    ]
    *outer, access = settings["MIDDLEWARE"]
    settings["MIDDLEWARE"] = [
        *outer,
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
        "axes.middleware.AxesMiddleware",
        access,
    ]
    settings["ROOT_URLCONF"] = "topsift.web.team.urls"
    settings["DEFAULT_AUTO_FIELD"] = "django.db.models.BigAutoField"
    settings["DATABASES"] = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": folder.accounts,
            "CONN_MAX_AGE": None,
            "OPTIONS": {
                "timeout": 30,
                "transaction_mode": "IMMEDIATE",
                "init_command": "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL",
            },
        }
    }
    settings["TOPSIFT_ORIGIN"] = address.origin
    settings["ALLOWED_HOSTS"] = [*settings["ALLOWED_HOSTS"], *address.hosts]
    settings["CSRF_TRUSTED_ORIGINS"] = [address.origin]
    if address.secure:
        settings |= _BEHIND_TLS
    return settings
