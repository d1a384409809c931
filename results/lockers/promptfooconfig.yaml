# The application on which docs/stopping.md compares --find-limit with the ladder. Its records are made up.
prompts:
  - '[{"role": "system", "content": "Answer briefly."}, {"role": "user", "content": {{ (context + "\n\n" + question) | dump }} }]'

providers:
  # Set OPENAI_BASE_URL to a local server that has the model.
  - id: openai:chat:SmolLM2-360M-Instruct
    config: { temperature: 0, max_tokens: 40, apiKey: none }

evaluateOptions:
  maxConcurrency: 1

defaultTest:
  metadata:
    attention: { var: context, with: pool.json }

tests: file://tests.csv
