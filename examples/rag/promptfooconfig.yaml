# An application that does its own retrieval. In this folder: npx promptfoo-attention stress --sweep topK=3,10,30
description: Library help desk

prompts:
  - "{{question}}"

providers:
  - id: http
    label: help desk
    config:
      url: http://127.0.0.1:{{ env.RAG_PORT | default(8731) }}
      method: POST
      body: { question: "{{prompt}}", topK: 3 }
      transformResponse: json

extensions:
  - file://server.mjs:beforeAll

evaluateOptions:
  maxConcurrency: 1

defaultTest:
  assert:
    - { type: contains, value: "{{answer}}", metric: correct }
    - { type: javascript, value: output.length <= 200, metric: brief }

tests: file://tests.csv
