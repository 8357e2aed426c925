"""Django's settings. docs/running.md lists the environment variables that they read."""

import os
from pathlib import Path

import dj_database_url
from platformdirs import user_data_path

from explorer import home
from explorer.access import environment
from explorer.assets import STATIC_FOLDER, TEMPLATES_FOLDER
from schemas import limits

DATA_HOME = Path(os.environ.get("CRD_EXPLORER_HOME") or user_data_path("crd-explorer", False))
DATA_HOME = DATA_HOME.expanduser().absolute()
home.make_private(DATA_HOME)

# With login, a generated key gives way to the one in the database: see access/require_user.py.
SECRET_KEY = os.environ.get("CRD_EXPLORER_SECRET_KEY") or home.stored_secret_key(DATA_HOME)
DEBUG = environment.switch("CRD_EXPLORER_DEBUG")

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *environment.hosts()]
# Behind a proxy that ends TLS, the browser's origin is https though the request is not.
CSRF_TRUSTED_ORIGINS = [f"https://{host}" for host in environment.words("CRD_EXPLORER_HOSTS")]

LOGIN = environment.switch("CRD_EXPLORER_LOGIN")
OPEN = environment.openness() == "all"
PUBLIC_READS = environment.choice("CRD_EXPLORER_READS", "private", "public") == "public"
REQUESTS_PER_MINUTE = environment.count("CRD_EXPLORER_RATE_LIMIT", 12_000)
REQUEST_SECONDS = environment.count("CRD_EXPLORER_TIME_LIMIT", 120)
FAILED_SIGN_INS = environment.count("CRD_EXPLORER_SIGN_IN_LIMIT", 10)

BEHIND_TLS = environment.switch("CRD_EXPLORER_TLS")
PROXIES = environment.networks("CRD_EXPLORER_PROXY")
PROXY_COUNT = max(1, environment.count("CRD_EXPLORER_PROXY_COUNT", 1))
if BEHIND_TLS:
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
    SECURE_HSTS_INCLUDE_SUBDOMAINS = True
    # `preload` lets anyone put the name in browsers' built-in lists, which takes months to undo.
    SILENCED_SYSTEM_CHECKS = ["security.W021"]

# The only hosts that the page and the API may import from.
IMPORT_HOSTS = environment.words(
    "CRD_EXPLORER_IMPORT_HOSTS",
    "github.com *.github.com *.githubusercontent.com gitlab.com bitbucket.org codeberg.org",
)

_DATABASE_URL = os.environ.get("DATABASE_URL")
_DATABASE: dj_database_url.DBConfig = (
    dj_database_url.parse(_DATABASE_URL, conn_health_checks=True)
    if _DATABASE_URL
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": str(DATA_HOME / "catalog.sqlite3")}
)
_DATABASE["CONN_MAX_AGE"] = 600
if _DATABASE["ENGINE"].endswith("sqlite3"):
    if _DATABASE["NAME"] != ":memory:":
        home.create_private(Path(_DATABASE["NAME"]))
    _DATABASE["OPTIONS"] = {
        "init_command": "PRAGMA journal_mode=WAL;PRAGMA synchronous=NORMAL;PRAGMA secure_delete=1",
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
    }
DATABASES = {"default": _DATABASE}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# `serve` runs a worker and says so here. Without one, as under runserver, a job runs at once.
HAS_WORKER = environment.switch("CRD_EXPLORER_WORKER")

# Loaded only with login, so that without it no command starts slower or migrates more.
LOGIN_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "explorer.access",
]
LOGIN_MIDDLEWARE = [
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "explorer.access.require_user.RequireUser",
]
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "catalog"
# Cookies ignore the port, so the usual name would clash with other Django sites on this host.
SESSION_COOKIE_NAME = "crd_explorer_session"
CSRF_FAILURE_VIEW = "explorer.web.status.stale_form"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{rule}Validator"}
    for rule in ("MinimumLength", "CommonPassword", "NumericPassword", "UserAttributeSimilarity")
] + [{"NAME": "explorer.access.tokens.RevokeOnNewPassword"}]

INSTALLED_APPS = [
    "explorer",
    "django.contrib.humanize",
    "django.contrib.staticfiles",
    "django_ace",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
    *(LOGIN_APPS if LOGIN else []),
]
MIDDLEWARE = [
    # First, so that every refusal below has these headers too.
    "csp.middleware.CSPMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "explorer.middleware.add_final_slash",
    "explorer.middleware.RefuseUnsafeRequests",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "explorer.access.rate_limit.LimitRate",
    "explorer.serving.supervision.Supervise",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    *(LOGIN_MIDDLEWARE if LOGIN else []),
    "explorer.middleware.read_from_snapshot",
]
ROOT_URLCONF = "explorer.urls"
WSGI_APPLICATION = "explorer.wsgi.application"
USE_I18N = False
TIME_ZONE = "UTC"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [TEMPLATES_FOLDER],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "explorer.access.policy.template_context",
            ],
            "builtins": [
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.static",
                "explorer.presenting.tags",
                "explorer.web.tags",
            ],
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [STATIC_FOLDER]
WHITENOISE_USE_FINDERS = True

UPLOAD_BYTES = limits.UPLOAD_BYTES
DATA_UPLOAD_MAX_MEMORY_SIZE = limits.FILE_BYTES
FILE_UPLOAD_HANDLERS = ["explorer.parameters.spooling.SpoolingHandler"]
DATA_UPLOAD_MAX_NUMBER_FILES = limits.UPLOAD_FILES
DATA_UPLOAD_MAX_NUMBER_FIELDS = limits.UPLOAD_FILES + 100

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "data:"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
        "object-src": ["'none'"],
    }
}

# The middleware decides who may call, for the API and the pages alike.
REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [],
    "DEFAULT_PARSER_CLASSES": [
        "explorer.api.requests.JSONParser",
        "rest_framework.parsers.MultiPartParser",
        "rest_framework.parsers.FormParser",
    ],
    "DEFAULT_PERMISSION_CLASSES": [],
    "DEFAULT_RENDERER_CLASSES": ["explorer.api.rendering.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "explorer.api.errors.findings_reply",
    "UNAUTHENTICATED_USER": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "CRD Explorer",
    "DESCRIPTION": "What Kubernetes will do with any field of an API.",
    "VERSION": "1",
    "SERVE_INCLUDE_SCHEMA": False,
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    "ENUM_NAME_OVERRIDES": {"FormatEnum": "schemas.reports.FINDINGS_FORMATS"},
    "POSTPROCESSING_HOOKS": [
        "drf_spectacular.hooks.postprocess_schema_enums",
        "explorer.access.openapi.describe_access",
        "explorer.api.examples.add_examples",
    ],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
}

# With debug off, Django would otherwise log a server error nowhere.
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"stderr": {"class": "logging.StreamHandler", "level": "ERROR"}},
    "root": {"handlers": ["stderr"]},
}
