# One machine with one or more GPUs. A cell fills only part of a card, so four share each.
# For another number of neural jobs at a time, over all cards: --resources gpu_slots=N
cores: all
retries: 1
keep-going: true
