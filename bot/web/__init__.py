"""The pages and signing in. They read the store, and never ask GitHub about CI."""
