- description: Recall the frame size
  vars:
    history:
      - { role: user, content: My frame size is 54 cm. }
      - { role: assistant, content: Thank you. I have made a note. }
    message: What is my frame size?
  assert: [{ type: icontains, value: "54" }]
- description: Recall the membership number
  vars:
    history:
      - { role: user, content: My membership number is 80417. }
      - { role: assistant, content: Thank you. I have made a note. }
    message: What is my membership number?
  assert: [{ type: icontains, value: "80417" }]
- description: Recall the delivery town
  vars:
    history:
      - { role: user, content: My delivery town is Harrogate. }
      - { role: assistant, content: Thank you. I have made a note. }
    message: What is my delivery town?
  assert: [{ type: icontains, value: Harrogate }]
- description: Recall the budget
  vars:
    history:
      - { role: user, content: My budget is 1350 euros. }
      - { role: assistant, content: Thank you. I have made a note. }
    message: What is my budget?
  assert: [{ type: icontains, value: "1350" }]
- description: Recall the favourite colour
  vars:
    history:
      - { role: user, content: My favourite colour is turquoise. }
      - { role: assistant, content: Thank you. I have made a note. }
    message: What is my favourite colour?
  assert: [{ type: icontains, value: turquoise }]
- description: Recall the daughter's name
  vars:
    history:
      - { role: user, content: My daughter is called Imogen. }
      - { role: assistant, content: Thank you. I have made a note. }
    message: What is my daughter called?
  assert: [{ type: icontains, value: Imogen }]
- description: Recall the first of two facts
  vars:
    history:
      - { role: user, content: My shoe size is 43. }
      - { role: assistant, content: Thank you. I have made a note. }
      - { role: user, content: My helmet is orange. }
      - { role: assistant, content: Thank you. I have made a note. }
    message: What is my shoe size?
  assert: [{ type: icontains, value: "43" }]
- description: Recall a corrected fact
  vars:
    history:
      - { role: user, content: My appointment is on Tuesday. }
      - { role: assistant, content: Thank you. I have made a note. }
      - { role: user, content: "Sorry, my appointment is on Friday." }
      - { role: assistant, content: Thank you. I have made a note. }
    message: When is my appointment?
  assert: [{ type: icontains, value: Friday }]
