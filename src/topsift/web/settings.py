"""Django settings that the solo and the team server share."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from topsift.web.site import Site


def base_settings(site: Site, secret_key: str) -> dict[str, Any]:
    return {
        "TOPSIFT_SITE": site,
        "SECRET_KEY": secret_key,
        "DEBUG": False,
        "ALLOWED_HOSTS": ["127.0.0.1", "localhost", "[::1]"],
        "ROOT_URLCONF": "topsift.web.urls",
        "INSTALLED_APPS": [
            "django.contrib.staticfiles",
            "django.contrib.messages",
            "django_htmx",
            "topsift.web",
        ],
        "MIDDLEWARE": [
            "django.middleware.security.SecurityMiddleware",
            "whitenoise.middleware.WhiteNoiseMiddleware",
            "topsift.web.headers.protective_headers",
            "django.middleware.clickjacking.XFrameOptionsMiddleware",
            "django.middleware.common.CommonMiddleware",
            "django.middleware.csrf.CsrfViewMiddleware",
            "django.contrib.messages.middleware.MessageMiddleware",
            "topsift.web.access.AccessMiddleware",
        ],
        "TEMPLATES": [
            {
                "BACKEND": "django.template.backends.django.DjangoTemplates",
                "APP_DIRS": True,
                "OPTIONS": {
                    "context_processors": [
                        "django.template.context_processors.request",
                        "django.contrib.messages.context_processors.messages",
                        "topsift.web.access.template_context",
                    ]
                },
            }
        ],
        "MESSAGE_STORAGE": "django.contrib.messages.storage.cookie.CookieStorage",
        "CSRF_COOKIE_NAME": "topsift_csrf",
        "CSRF_COOKIE_HTTPONLY": True,
        "CSRF_FAILURE_VIEW": "topsift.web.refusals.stale_form",
        # Served straight from the package, so a read-only install needs no collecting step.
        "STATIC_URL": "/static/",
        "WHITENOISE_USE_FINDERS": True,
        "DATA_UPLOAD_MAX_NUMBER_FILES": 500,
        "USE_I18N": False,
        "USE_TZ": True,
        # None leaves the process in the machine's own time zone.
        "TIME_ZONE": None,
        "LOGGING": {
            "version": 1,
            "disable_existing_loggers": False,
            "handlers": {"terminal": {"class": "logging.StreamHandler", "level": "ERROR"}},
            "loggers": {
                "django": {"handlers": ["terminal"], "propagate": False},
                "django.security": {"level": "CRITICAL"},
                "waitress": {"handlers": ["terminal"], "propagate": False},
            },
        },
    }
