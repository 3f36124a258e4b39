"""The `paper` study: its plan, and what it asks of a cluster."""

import re

from codevecs.config.settings import departures
from codevecs.io.home import HOME
from codevecs.planning.needs import cell_needs, embedding_needs
from codevecs.schedule.schedule import Schedule
from studies import plan_of, snakemake

PLAN = plan_of({"extends": "paper"})
PAPER = PLAN.study
ARGUMENTS = "--dry-run", "--configfile", HOME / "config" / "paper.yaml"


def test_a_dry_run_lists_every_cell_and_fetch_has_every_download(tmp_path):
    def downloads(output):
        return set(re.findall(r"output: (resources/\S+)", output))

    output = snakemake(tmp_path, "all", "naming", *ARGUMENTS)
    cells = set(re.findall(r"output: results/paper/cells/([^/]+)/([^/]+)/(seed\d)", output))
    main = [cell for cell in cells if "@" not in cell[0] and cell[1] in PAPER.columns and PAPER.columns[cell[1]].tables]
    assert len(main) == 10 * 10 * 3 + 12 * 10  # The three seeds of a defect cell share one job.
    assert len({cell[0].partition("@")[2] for cell in cells} - {""}) == 10
    assert len(set(re.findall(r"output: results/paper/naming/cells/\S+", output))) == 10 * 5 * 5
    assert downloads(snakemake(tmp_path, "fetch", *ARGUMENTS)) == downloads(output)
    assert any("codebert" in source for source in downloads(output))


def test_what_is_skipped_is_not_fetched():
    downloads = " ".join(Schedule({"extends": "paper", "skip": ["cubert", "github"]}, set).downloads)
    assert ("cubert" in downloads, "deepcom" in downloads, "gcj" in downloads) == (False, False, True)


def test_every_setting_is_the_default():
    assert not any(departures(row.task) for row in PAPER.rows.values() if not row.variant)


def test_a_retry_asks_for_more_and_only_networks_ask_for_a_gpu():
    comments = cell_needs(PAPER.config, PLAN.cells["github/none"])
    assert [comments.on(name, 2) for name in ("mem_mb", "runtime", "gpu")] == [32000, 720, 1]
    others = (
        cell_needs(PAPER.config, PLAN.cells["ant-1.5-1.6/none"]),
        cell_needs(PAPER.config, PLAN.cells["oj/control_tfidf"]),
        embedding_needs(PAPER.config, PAPER.columns["glove"]),
    )
    assert not any(one.gpu or one.gpu_slots for one in others)
    assert embedding_needs(PAPER.config, PAPER.columns["code2vec"]).gpu == 1
    sample = plan_of({})
    assert cell_needs(sample.study.config, sample.cells["github/none"]).gpu == 0
