# A bike shop's agent. Each test is a chat, and the call that should follow it. In this folder: npx promptfoo-attention stress
description: Bike shop agent

prompts:
  - { id: file://prompt.mjs, label: agent }

providers:
  - id: file://hasty.mjs
    config:
      tools: &tools
        - type: function
          function:
            name: track_order
            description: Say where an order is, and when it will arrive.
            parameters: { type: object, properties: { order_id: { type: string } }, required: [order_id] }
        - type: function
          function:
            name: cancel_order
            description: Cancel an order that has not been delivered.
            parameters: { type: object, properties: { order_id: { type: string } }, required: [order_id] }
        - type: function
          function:
            name: check_stock
            description: Say how many of a product are in stock.
            parameters: { type: object, properties: { product_id: { type: string } }, required: [product_id] }
        - type: function
          function:
            name: get_repair_status
            description: Say how far the workshop is with a bike's repair.
            parameters: { type: object, properties: { repair_id: { type: string } }, required: [repair_id] }
  # - { id: "ollama:chat:smollm2:1.7b", config: { tools: *tools, temperature: 0, num_ctx: 8192, num_predict: 100 } }

evaluateOptions:
  maxConcurrency: 1

defaultTest:
  assert:
    - { type: javascript, value: file://called.mjs }

tests: file://tests.yaml
