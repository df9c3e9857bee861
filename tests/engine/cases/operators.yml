# Expected values are model-labelled from the rules of Databricks Lakeflow Jobs.
- name: "10 against 10"
  job: jobs/operators.yml
  job_name: compare
  scenario: {parameters: {left: "10"}}
  expect:
    tasks:
      eq: {outcome: "true"}
      ne: {outcome: "false"}
      gt: {outcome: "false"}
      ge: {outcome: "true"}
      lt: {outcome: "false"}
      le: {outcome: "true"}

- name: "9 against 10"
  job: jobs/operators.yml
  job_name: compare
  scenario: {parameters: {left: "9"}}
  expect:
    tasks:
      eq: {outcome: "false"}
      ne: {outcome: "true"}
      gt: {outcome: "false"}
      ge: {outcome: "false"}
      lt: {outcome: "true"}
      le: {outcome: "true"}

- name: "11 against 10"
  job: jobs/operators.yml
  job_name: compare
  scenario: {parameters: {left: "11"}}
  expect:
    tasks:
      eq: {outcome: "false"}
      ne: {outcome: "true"}
      gt: {outcome: "true"}
      ge: {outcome: "true"}
      lt: {outcome: "false"}
      le: {outcome: "false"}

- name: "10.0 against 10"
  job: jobs/operators.yml
  job_name: compare
  scenario: {parameters: {left: "10.0"}}
  expect:
    tasks:
      eq: {outcome: "false"}
      ne: {outcome: "true"}
      gt: {outcome: "false"}
      ge: {outcome: "true"}
      lt: {outcome: "false"}
      le: {outcome: "true"}

- name: "-2.5 against 10"
  job: jobs/operators.yml
  job_name: compare
  scenario: {parameters: {left: "-2.5"}}
  expect:
    tasks:
      eq: {outcome: "false"}
      ne: {outcome: "true"}
      gt: {outcome: "false"}
      ge: {outcome: "false"}
      lt: {outcome: "true"}
      le: {outcome: "true"}

- name: "ten against 10"
  job: jobs/operators.yml
  job_name: compare
  scenario: {parameters: {left: "ten"}}
  expect:
    tasks:
      eq: {outcome: "false"}
      ne: {outcome: "true"}
      gt: FAILED
      ge: FAILED
      lt: FAILED
      le: FAILED
