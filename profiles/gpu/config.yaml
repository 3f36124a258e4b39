# One machine with one or more GPUs. A cell fills only part of a card, so several share each.
cores: all
# Neural jobs at a time, dealt out over the cards. Give about four for each card: --resources gpu_slots=8
resources: {gpu_slots: 4}
retries: 1
keep-going: true
