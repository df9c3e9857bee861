# All six operators compare the same two parameters.
resources:
  jobs:
    compare:
      name: compare
      parameters: [{name: left, default: "0"}, {name: right, default: "10"}]
      tasks:
        - {task_key: eq, condition_task: {op: EQUAL_TO, left: "{{job.parameters.left}}", right: "{{job.parameters.right}}"}}
        - {task_key: ne, condition_task: {op: NOT_EQUAL, left: "{{job.parameters.left}}", right: "{{job.parameters.right}}"}}
        - {task_key: gt, condition_task: {op: GREATER_THAN, left: "{{job.parameters.left}}", right: "{{job.parameters.right}}"}}
        - {task_key: ge, condition_task: {op: GREATER_THAN_OR_EQUAL, left: "{{job.parameters.left}}", right: "{{job.parameters.right}}"}}
        - {task_key: lt, condition_task: {op: LESS_THAN, left: "{{job.parameters.left}}", right: "{{job.parameters.right}}"}}
        - {task_key: le, condition_task: {op: LESS_THAN_OR_EQUAL, left: "{{job.parameters.left}}", right: "{{job.parameters.right}}"}}
