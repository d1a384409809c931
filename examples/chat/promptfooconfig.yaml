# A bike shop's chat. In each test the customer states a fact, and later asks for it. The chats are invented, and model-written.
# In this folder: npx promptfoo-attention stress --find-limit
description: Bike shop chat

prompts:
  - { id: file://prompt.mjs, label: chat }

providers:
  - file://forgetful.mjs
  # - { id: "ollama:chat:smollm2:360m", config: { temperature: 0, num_ctx: 8192, num_predict: 100 } }

evaluateOptions:
  maxConcurrency: 1

tests: file://tests.yaml
