"""A small bundle, and what a user does with its files."""

import io

BUNDLE = {
    "databricks.yml": """\
bundle: {name: shop}
include: [resources/*.yml]
variables:
  mode: {default: full}
  password: {default: not-for-links}
targets:
  dev: {default: true}
  prod:
    workspace: {host: "https://private.example.com"}
    variables: {mode: delta}
    resources:
      jobs:
        orders:
          tasks:
            - task_key: tidy
              run_if: NONE_FAILED  # only here
""",
    "resources/jobs.yml": """\
resources:
  jobs:
    orders:
      name: Orders
      tasks:
        # The first step.
        - task_key: load
          notebook_task: {notebook_path: load.py}
        - task_key: tidy
          depends_on: [{task_key: load}]
          run_job_task: {job_id: "${resources.jobs.sweep.id}"}
        - task_key: is_full
          condition_task: {op: EQUAL_TO, left: "${var.mode}", right: full}

    sweep:
      name: Sweep
      tasks:
        - task_key: list
          notebook_task: {notebook_path: list.py}
        - task_key: drop
          depends_on: [{task_key: list}]
          notebook_task: {notebook_path: drop.py}
""",
}
JOBS = "resources/jobs.yml"


def path_of(visitor, name):
    [job] = [job for job in visitor.store.listing() if job.name == name]
    return f"/jobs/{job.id}"


def saved(visitor, name):
    return visitor.store.get(path_of(visitor, name).removeprefix("/jobs/"))


def post(visitor, name, action):
    version = saved(visitor, name).version
    return visitor.client.post(f"{path_of(visitor, name)}/export/{action}", data={"version": version})


def edit(visitor, name="Orders", task="tidy", value="ALL_DONE"):
    visitor.do(f"{path_of(visitor, name)}/design", "run-if", task=task, value=value)


def on_disk(folder):
    files = [path for path in folder.rglob("*") if path.is_file()]
    return {path.relative_to(folder).as_posix(): path.read_bytes().decode() for path in files}


def pull(folder, old, new):
    (folder / JOBS).write_text(on_disk(folder)[JOBS].replace(old, new), newline="")


def upload(visitor, files):
    sent = [(io.BytesIO(text if isinstance(text, bytes) else text.encode()), name) for name, text in files.items()]
    response = visitor.client.post("/jobs/open", data={"file": sent})
    assert response.status_code == 303, response.text
    return response.location


ALL_DONE = ("[{task_key: load}]\n", "[{task_key: load}]\n          run_if: ALL_DONE\n")
