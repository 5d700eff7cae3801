"""`@bot` commands. `table.py` lists them."""
