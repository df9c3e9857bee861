# Jobs that call other jobs.
resources:
  jobs:
    steps:
      name: steps
      tasks:
        - {task_key: first}
        - {task_key: second, depends_on: [{task_key: first}]}
    masking:
      name: masking
      tasks:
        - {task_key: work}
        - {task_key: tidy, depends_on: [{task_key: work}], run_if: ALL_DONE}
    limited:
      name: limited
      timeout_seconds: 30
      tasks:
        - {task_key: work}
    deciding:
      name: deciding
      parameters: [{name: mode, default: "0"}]
      tasks:
        - {task_key: check, condition_task: {op: GREATER_THAN, left: "{{job.parameters.mode}}", right: "3"}}
        - {task_key: work, depends_on: [{task_key: check, outcome: "true"}], notebook_task: {notebook_path: x}}
        - {task_key: refuse, depends_on: [{task_key: check, outcome: "false"}]}
    plain:
      name: plain
      tasks:
        - {task_key: call, run_job_task: {job_id: "${resources.jobs.steps.id}"}}
        - {task_key: after, depends_on: [{task_key: call}]}
    masked:
      name: masked
      tasks:
        - {task_key: call, run_job_task: {job_id: "${resources.jobs.masking.id}"}}
    slow_child:
      name: slow_child
      tasks:
        - {task_key: call, run_job_task: {job_id: "${resources.jobs.limited.id}"}}
    impatient:
      name: impatient
      tasks:
        - {task_key: call, run_job_task: {job_id: "${resources.jobs.steps.id}"}, timeout_seconds: 90}
    persistent:
      name: persistent
      tasks:
        - {task_key: call, run_job_task: {job_id: "${resources.jobs.steps.id}"}, max_retries: -1}
    counting:
      name: counting
      tasks:
        - {task_key: call, run_job_task: {job_id: "${resources.jobs.deciding.id}", job_parameters: {mode: "{{task.execution_count}}"}}, max_retries: -1}
    passing:
      name: passing
      tasks:
        - {task_key: source}
        - {task_key: call, depends_on: [{task_key: source}], run_job_task: {job_id: "${resources.jobs.deciding.id}", job_parameters: {mode: "{{tasks.source.values.mode}}"}}}
    looping:
      name: looping
      tasks:
        - {task_key: source}
        - {task_key: each, depends_on: [{task_key: source}], for_each_task: {inputs: '{{tasks.source.values.modes}}', concurrency: 2, task: {task_key: call, run_job_task: {job_id: "${resources.jobs.deciding.id}", job_parameters: {mode: "{{input}}"}}}}}
    two_deep:
      name: two_deep
      tasks:
        - {task_key: call, run_job_task: {job_id: "${resources.jobs.plain.id}"}}
    three_deep:
      name: three_deep
      tasks:
        - {task_key: call, run_job_task: {job_id: "${resources.jobs.two_deep.id}"}}
