# The default solver spends longer choosing among hundreds of ready cells than a short cell takes to run.
scheduler: greedy
# A job that was killed runs again, from its checkpoint.
rerun-incomplete: true
