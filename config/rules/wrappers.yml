rules:
  - id: exit-code
    title: A command failed
    role: wrapper
    match: 'Process completed with exit code \d'
    advice: Read the step's output above this line.
    examples:
      match: ["Process completed with exit code 1."]
