"""The app for any WSGI server, always in shared mode: `gunicorn --workers 4 --threads 8 webapp.wsgi:app`."""

import os

from webapp.store.database import default_url, open_database
from webapp.views.app import create_app
from webapp.views.hosting import Hosting

app = create_app(
    open_database(os.environ.get("DAGPLAY_DATABASE") or default_url()),
    hosting=Hosting(shared=True, public_url=os.environ.get("DAGPLAY_PUBLIC_URL", "").rstrip("/") or None),
)
