"""A user without a browser."""

import json
from html.parser import HTMLParser
from urllib.parse import urlsplit

from webapp.store.tables import metadata

HTMX = {"HX-Request": "true"}


def job_with(first="a", check="check", loop="loop", nested="each", call="call", text="Orders"):
    """A job with a task of each kind that has controls of its own. `text` goes wherever any text may."""
    notebook = {"notebook_path": text, "base_parameters": {text: text}}
    tasks = [
        {"task_key": first, "notebook_task": notebook, "email_notifications": {"on_failure": [text]}},
        {
            "task_key": check,
            "depends_on": [{"task_key": first}],
            "condition_task": {"op": "EQUAL_TO", "left": "{{job.parameters.mode}}", "right": text},
        },
        {
            "task_key": loop,
            "depends_on": [{"task_key": check, "outcome": "true"}],
            "for_each_task": {"inputs": json.dumps([text, 2]), "task": {"task_key": nested, f"{text}_task": {}}},
        },
        {"task_key": call, "depends_on": [{"task_key": loop}], "run_job_task": {"job_id": text}},
    ]
    parameters = [{"name": "mode", "default": text}, {"name": text, "default": text}]
    return {"name": text, "description": text, "parameters": parameters, "tasks": tasks}


class Page(HTMLParser):
    """The elements, as (tag, attributes), and the text of a reply."""

    def __init__(self, response):
        super().__init__()
        assert response.status_code == 200, response.text
        self.elements, self.texts = [], []
        self.feed(response.text)

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.texts.append(data)

    def values(self, name):
        return [attributes[name] for _, attributes in self.elements if name in attributes]


class Visitor:
    def __init__(self, app):
        self.client = app.test_client()
        self.store = app.extensions["jobs"]

    def open(self, job):
        """The path of the job, once pasted."""
        response = self.client.post("/jobs/open", data={"text": job if isinstance(job, str) else json.dumps(job)})
        assert response.status_code == 303, response.text
        return response.location.removesuffix("/design")

    def page(self, url, **query):
        return Page(self.client.get(url, query_string=query or None))

    def send(self, url, do, fields, headers=None):
        version = self.store.get(urlsplit(url).path.split("/")[2]).version
        return self.client.post(url, data={"do": do, "version": version} | fields, headers=headers)

    def do(self, url, do, **fields):
        """The address of the page after an action that must succeed."""
        response = self.send(url, do, fields)
        assert response.status_code == 303, response.text
        return response.location

    def everything_saved(self):
        with self.store.engine.connect() as connection:
            return {name: connection.execute(table.select()).all() for name, table in metadata.tables.items()}
