- description: Track an order
  vars: { message: "Where is order ORD-4821?", tool: track_order, id: ORD-4821 }
- description: Cancel an order
  vars: { message: Please cancel order ORD-1759., tool: cancel_order, id: ORD-1759 }
- description: Check the stock
  vars: { message: "Is product SKU-3064 in stock?", tool: check_stock, id: SKU-3064 }
- description: Ask about a repair
  vars: { message: "How is repair REP-9310 going?", tool: get_repair_status, id: REP-9310 }
- description: Track an order named earlier
  vars:
    history:
      - { user: I placed order ORD-6142 on Monday., assistant: Thank you. I have the number. }
    message: Where is my order now?
    tool: track_order
    id: ORD-6142
- description: Ask about a repair named earlier
  vars:
    history:
      - { user: My bike is with you for repair REP-2587., assistant: Thank you. I have the number. }
    message: Is my repair finished?
    tool: get_repair_status
    id: REP-2587
- description: Cancel after a correction
  vars:
    history:
      - { user: I placed order ORD-7703., assistant: Thank you. I have the number. }
      - { user: "Sorry, the order number is ORD-7930.", assistant: I have changed the number. }
    message: Please cancel my order.
    tool: cancel_order
    id: ORD-7930
- description: Check the stock after a correction
  vars:
    history:
      - { user: I want product SKU-5118., assistant: A good choice. }
      - { user: "Sorry, I mean product SKU-8426.", assistant: A good choice as well. }
    message: Is the product in stock?
    tool: check_stock
    id: SKU-8426
