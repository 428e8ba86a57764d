"""Writing a study to a folder."""

import json
import logging
from pathlib import Path

import numpy as np
import pandas as pd

from galpi.analysis.maps import pyldavis_data
from galpi.atomic import replacing
from galpi.reporting.charts import figures_of
from galpi.reporting.csv_files import write_tables
from galpi.reporting.drawing import Figure
from galpi.reporting.findings import Findings
from galpi.reporting.folder import MODEL_FILE, RECORD_FILE, ResultFolder
from galpi.reporting.page import write_report
from galpi.reporting.records import study_record
from galpi.reporting.study_tables import further_tables, main_tables
from galpi.reporting.workbook import write_workbook

logger = logging.getLogger("galpi")


def write_essentials(findings: Findings, folder: ResultFolder) -> dict[str, pd.DataFrame]:
    """The model and its main tables, which are in place before anything slow or fragile starts."""
    tables = main_tables(findings)
    with folder.filling() as staging:
        findings.model.save(staging / MODEL_FILE)
        write_tables(tables, staging)
    return tables


def write_the_rest(
    findings: Findings, main: dict[str, pd.DataFrame], folder: Path, figure_format: str | None
) -> None:
    """Each file is written whole, and stays if a later one fails."""
    further = further_tables(findings)
    with replacing(folder / RECORD_FILE) as partial:
        partial.write_text(json.dumps(study_record(findings, figure_format)), "ascii")
    write_tables(further, folder / "tables")
    write_workbook(main | further, folder / "tables.xlsx")
    arrays = pyldavis_data(findings.model, findings.corpus)
    with replacing(folder / "pyldavis.npz") as partial:
        np.savez(partial, **arrays)
    write_report(findings, folder / "report.html")
    if figure_format:
        (folder / "figures").mkdir(exist_ok=True)
        for name, draw in figures_of(findings).items():
            Figure(draw(findings)).save(folder / "figures" / f"{name}.{figure_format}")
    figures = ", figures/" if figure_format else ""
    logger.info("Wrote tables.xlsx, tables/%s and pyldavis.npz.", figures)
    logger.info("Open %s.", folder / "report.html")
