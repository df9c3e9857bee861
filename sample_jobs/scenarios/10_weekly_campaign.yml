# Expected values are model-labelled from the rules.
- name: A failure inside the other job
  job: ../10_weekly_campaign.yml
  job_name: weekly_campaign
  scenario:
    tasks:
      build_audience: {tasks: {score_customers: {attempts: [fail]}}}
  expect:
    result: FAILED
    duration: 240
    tasks:
      build_audience: {state: FAILED, end: 180, tasks: {write_audience: UPSTREAM_FAILED}}
      send_campaign: UPSTREAM_FAILED
      warn_marketing: SUCCESS

- name: The other job hides a failure
  job: ../10_weekly_campaign.yml
  job_name: weekly_campaign
  scenario:
    tasks:
      build_audience: {tasks: {load_web_visits: {attempts: [fail]}}}
  expect:
    result: SUCCESS
    duration: 300
    tasks:
      build_audience: {state: SUCCESS, grade: assumed, tasks: {load_web_visits: FAILED}}
      send_campaign: SUCCESS
      warn_marketing: EXCLUDED

- name: A parameter travels down
  job: ../10_weekly_campaign.yml
  job_name: weekly_campaign
  scenario:
    parameters: {market: de}
  expect:
    result: SUCCESS
    duration: 300
    tasks:
      build_audience: {tasks: {score_customers: {parameters: {market: de}}}}
