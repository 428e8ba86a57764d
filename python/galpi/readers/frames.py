"""DataFrames and Parquet files, whose columns already have names and types."""

from io import BytesIO
from pathlib import Path

import pandas as pd

from galpi.readers.table import Table, column_names
from galpi.readers.unpacking import check_unpacked_size, read_bytes


def read_frame(source: str, frame: pd.DataFrame) -> Table:
    places = [f"index {label!r}" for label in frame.index]
    named = not isinstance(frame.columns, pd.RangeIndex)
    names = [" ".join(map(str, n)) if isinstance(n, tuple) else n for n in frame.columns]
    frame = frame.set_axis(column_names(names), axis="columns")
    # An index that says more than the position is the user's way back to their rows.
    if any(frame.index.names) or not frame.index.equals(pd.RangeIndex(len(frame))):
        labels = frame.index.to_frame(index=False)
        if frame.index.names == [None]:
            labels.columns = pd.Index(["date" if frame.index.dtype.kind == "M" else "index"])
        labels = labels.loc[:, ~labels.columns.isin(frame.columns)]
        frame = pd.concat([frame.reset_index(drop=True), labels], axis="columns")
    frame = frame.set_axis(column_names(frame.columns), axis="columns").reset_index(drop=True)
    return Table(source, frame, places, named)


def read_parquet(path: Path) -> Table:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        file = pq.ParquetFile(BytesIO(read_bytes(path)))
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        check_unpacked_size(sum(group.total_byte_size for group in groups), path)
        # The declared size leaves out what repeated values take once they are spelled out.
        batches, size = [], 0
        for batch in file.iter_batches(batch_size=1024):
            size += batch.nbytes
            check_unpacked_size(size, path)
            batches.append(batch)
        table = pa.Table.from_batches(batches, file.schema_arrow)
        return read_frame(str(path), table.to_pandas(integer_object_nulls=True))
    except PermissionError:
        raise
    except (pa.ArrowException, OSError) as error:
        raise ValueError(f"{path} is damaged or is not a Parquet file: {error}") from error
