include: "workflow/Snakefile"


# Without a rule of its own, a Snakefile that only includes another builds nothing.
rule study:
    default_target: True
    input:
        rules.all.input,
