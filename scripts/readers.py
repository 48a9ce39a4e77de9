"""Reads the files that test-readers.sh has made in the folder that is the argument."""

import json
import math
import os
import sys

import duckdb
import pyarrow.csv
import pyarrow.parquet

os.chdir(sys.argv[1])
nan, inf = math.nan, math.inf


def same(what, got, want):
    # Comparing the spellings makes NaN equal itself, and keeps 1 from equalling 1.0 or True.
    if repr(got) != repr(want):
        sys.exit(f"{what}:\n  got  {got!r}\n  want {want!r}")


def rows(query):
    return duckdb.sql(query).fetchall()


def arrow(path):
    table = pyarrow.parquet.read_table(path, page_checksum_verification=True)
    table.validate(full=True)
    return table


# The name, DuckDB's type, Arrow's type, and the values of the three entities.
kinds = [
    ("frame", "BIGINT", "int64", [0, 0, 0]),
    ("entity", "UBIGINT", "uint64", [0, 1, 2]),
    ("i8", "TINYINT", "int8", [-(2**7), 2**7 - 1, None]),
    ("i16", "SMALLINT", "int16", [-(2**15), 2**15 - 1, None]),
    ("i32", "INTEGER", "int32", [-(2**31), 2**31 - 1, None]),
    ("i64", "BIGINT", "int64", [-(2**63), 2**63 - 1, None]),
    ("u8", "UTINYINT", "uint8", [0, 2**8 - 1, None]),
    ("u16", "USMALLINT", "uint16", [0, 2**16 - 1, None]),
    ("u32", "UINTEGER", "uint32", [0, 2**32 - 1, None]),
    ("u64", "UBIGINT", "uint64", [0, 2**64 - 1, None]),
    ("f32", "FLOAT", "float", [nan, 0.25, None]),
    ("f64", "DOUBLE", "double", [-inf, nan, None]),
    ("text", "VARCHAR", "string", [None, 'β, "b"\nc', "=1+1"]),
    ("seen", "BOOLEAN", "bool", [None, True, False]),
    ("by", "UBIGINT", "uint64", [None, 0, None]),
    ("tag", "BOOLEAN", "bool", [False, False, True]),
]
table = arrow("kinds.parquet").sort_by("entity")
same("DuckDB's columns", [r[:2] for r in rows("describe from 'kinds.parquet'")], [k[:2] for k in kinds])
same("Arrow's columns", [(f.name, str(f.type)) for f in table.schema], [(k[0], k[2]) for k in kinds])
text = pyarrow.csv.read_csv(
    "kinds.csv",
    parse_options=pyarrow.csv.ParseOptions(newlines_in_values=True),
    convert_options=pyarrow.csv.ConvertOptions(column_types=table.schema, null_values=[""], strings_can_be_null=True),
).sort_by("entity")
typed_csv = f"read_csv('kinds.csv', types={ {k[0]: k[1] for k in kinds} })"
for name, _, _, values in kinds:
    guarded = ["'=1+1" if v == "=1+1" else v for v in values]
    same(f"Arrow's {name}", table[name].to_pylist(), values)
    same(f"Arrow's {name} in CSV", text[name].to_pylist(), guarded)
    for source, want in ("'kinds.parquet'", values), (typed_csv, guarded):
        same(f"{name} in {source}", [r[0] for r in rows(f'select "{name}" from {source} order by entity')], want)

same("no rows", (arrow("empty.parquet").num_rows, rows("select count(*) from 'empty.parquet'")), (0, [(0,)]))

large = arrow("large.parquet")
same("several row groups", pyarrow.parquet.ParquetFile("large.parquet").num_row_groups > 1, True)
for source in "'large.parquet'", "large":
    # Statistics must not make a reader skip the rows that a filter wants.
    for condition, count in [
        ("true", 3_000_000),
        ("value = entity", 2_999_990),
        ("isnan(value)", 10),
        ("frame = 0", 300_000),
        ("frame = 4", 300_000),
        ("frame >= 9", 300_000),
        ("third is null", 2_000_000),
        ("third = (entity % 2 = 0) and entity % 3 = 0", 1_000_000),
    ]:
        same(f"{condition} in {source}", rows(f"select count(*) from {source} where {condition}"), [(count,)])
same("NaN as the largest number", rows("select count(*) from 'large.parquet' where value > 1e9"), [(10,)])
same("Arrow's filter", pyarrow.parquet.read_table("large.parquet", filters=[("frame", "=", 4)]).num_rows, 300_000)

sweep = arrow("sweep.parquet")
same(
    "the sweep's columns",
    " ".join(f"{f.name}:{f.type}" for f in sweep.schema),
    "trial:int64 rate:double label:string replicate:int64 seed:uint64 frame:int64 mean:double checksum:string",
)
same(
    "the sweep's points",
    rows("select rate, label, count(distinct seed), count(*), bool_and(isnan(mean)) from 'sweep.parquet' group by all order by all"),
    [(rate, label, 3, 9, rate == 1) for rate in (0.0, 1.0) for label in ("a", "b,c")],
)
same("the sweep as CSV", rows("from 'sweep.csv'"), rows("from 'sweep.parquet'"))
note = json.loads(sweep.schema.metadata[b"swath.sweep"])
same("the note", (note["trials"], note["plan"]["-rate"], len(note["builds"])), (12, "0,1", 1))

types = {r[0]: r[1] for r in rows("describe from 'planets.parquet'")}
same("the scene's columns", list(types), [r[0] for r in rows("describe from 'planets.csv'")])
same("the scene's rows", rows("from 'planets.parquet'"), rows(f"from read_csv('planets.csv', types={types})"))
same("the scene's frames", sorted(set(arrow("planets.parquet")["frame"].to_pylist())), [0, 10, 20, 30])

print(f"DuckDB {duckdb.__version__} and pyarrow {pyarrow.__version__} read them all")
