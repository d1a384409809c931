# The benchmark's rows beside a project's own tests, with neither side reaching the other.
description: Greetings, and attention

prompts:
  - label: greeting
    raw: "Say hello to {{name}}."
  - label: attention
    raw: "{{prompt}}"

providers:
  - id: openai:gpt-4o-mini
    config: { max_tokens: 16000, showThinking: false }

defaultTest:
  # Keeps the project's tests off the attention prompt.
  prompts: [greeting]
  assert:
    - { type: icontains, value: hello }

tests:
  - vars: { name: Ada }
  - path: file://attention.mjs:attentionTests
    config:
      draws: independent
      # Keeps these rows off the project's prompts, default assertions and rewrites.
      promptLabel: attention
      # Leaves promptfoo's exit code to the project's tests. The scores are unchanged.
      passScore: 0

extensions:
  - file://attention.mjs:afterAll
