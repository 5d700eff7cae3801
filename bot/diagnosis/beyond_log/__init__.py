"""Stage 7: failures that something other than the log reports."""
