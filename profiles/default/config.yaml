# The default solver spends longer choosing among hundreds of ready cells than a short cell takes to run.
scheduler: greedy
