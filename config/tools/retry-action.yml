# nick-fields/retry prints this only when the command has passed. Whatever failed above it was an earlier try.
marks:
  - {match: '^Command completed after (?:[2-9]|\d\d+) attempt\(s\)\.$', means: recovered}
