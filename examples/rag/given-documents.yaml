# The same application, handed each test's documents in a var that only the provider reads. In this folder:
# npx promptfoo-attention stress -c given-documents.yaml --loads 5docs,30docs --with articles.json
description: Library help desk, with given documents

prompts:
  - "{{question}}"

providers:
  - id: http
    label: help desk
    config:
      url: http://127.0.0.1:{{ env.RAG_PORT | default(8731) }}
      method: POST
      body: { question: "{{prompt}}", documents: "{{ documents | dump }}" }
      transformResponse: json

extensions:
  - file://server.mjs:beforeAll

evaluateOptions:
  maxConcurrency: 1

tests:
  - vars:
      question: How many people does the meeting hall seat?
      documents: [{ title: Meeting hall, text: "The meeting hall seats 80 people, and is free for local clubs." }]
    assert: [{ type: contains, value: "80" }]
  - vars:
      question: What does printing in colour cost?
      documents: [{ title: Printing in colour, text: Printing in colour costs 35 cents a page. }]
    assert: [{ type: contains, value: "35" }]
