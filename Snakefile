include: "workflow/Snakefile"


# Without a rule of its own, a Snakefile that only includes another builds nothing.
rule study:
    input:
        rules.all.input,
    default_target: True
