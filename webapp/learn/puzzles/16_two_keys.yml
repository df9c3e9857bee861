title: Two keys to turn
level: Hard
story: >-
  A model may go live only if the job parameter `env` is `prod` (it may be `test`) and its `score`, a number from 0
  up, is good enough. A test run has just deployed one.
values:
  env: {reference: "{{job.parameters.env}}", may_be: [prod, test]}
  score: {reference: "{{tasks.evaluate.values.score}}", may_be: amount}
needs:
  - says: evaluate runs every time.
    claims:
      - runs(evaluate)
  - says: deploy runs when evaluate has succeeded, `env` is `prod` and `score` is 90 or more.
    claims:
      - runs(deploy) when succeeds(evaluate) and env == 'prod' and score >= 90
  - says: deploy never runs otherwise.
    claims:
      - runs(deploy) only when succeeds(evaluate) and env == 'prod' and score >= 90
  - says: archive_model runs exactly when evaluate has succeeded but the model may not go live.
    claims:
      - runs(archive_model) exactly when succeeds(evaluate) and (env != 'prod' or score < 90)
hints:
  - Under None failed, one taken branch is enough. That is an “or”, and deploy needs an “and”.
  - "Ask one question after the other: the second If/else is Excluded unless the first came out true."
  - >-
    Make is_good depend on the true branch of is_prod alone, and deploy on the true branch of is_good alone. Give
    archive_model both false branches, under **At least one succeeded**.
moral: For “and”, put the conditions in a row. For “or”, join their edges with At least one succeeded.
rules: [untaken, all-excluded]
job:
  name: Model release
  parameters:
    - {name: env, default: "test"}
  tasks:
    - task_key: evaluate
      notebook_task: {notebook_path: /model_release/evaluate}
    - task_key: is_prod
      depends_on: [{task_key: evaluate}]
      condition_task: {op: EQUAL_TO, left: "{{job.parameters.env}}", right: "prod"}
    - task_key: is_good
      depends_on: [{task_key: evaluate}]
      condition_task: {op: GREATER_THAN_OR_EQUAL, left: "{{tasks.evaluate.values.score}}", right: "90"}
    - task_key: deploy
      depends_on: [{task_key: is_prod, outcome: "true"}, {task_key: is_good, outcome: "true"}]
      run_if: NONE_FAILED
      spark_python_task: {python_file: /model_release/deploy.py}
    - task_key: archive_model
      depends_on: [{task_key: is_good, outcome: "false"}]
      notebook_task: {notebook_path: /model_release/archive_model}
