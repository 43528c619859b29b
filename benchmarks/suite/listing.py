"""Every benchmark, with its command as the docs give it. A test keeps the two alike."""

from dataclasses import KW_ONLY, dataclass
from enum import StrEnum

DATA = "DATA"
"""In a command, it stands for the folder of the public sets."""
EMPTY_DATABASE = "postgresql://localhost/empty"
"""It stands for a database that is made for that command, and dropped after it."""
TEST_SERVER = "postgresql://localhost/postgres"
"""It stands for the PostgreSQL server itself."""


class Group(StrEnum):
    """In the order that they run."""

    MODEL = "model"  # One at a time, on the engine.
    NO_MODEL = "no-model"  # Beside each other: their figures are counts, or CPU time.
    TIMED = "timed"  # One at a time, with no model loaded.


class Server(StrEnum):
    """What a benchmark of the `model` group asks of the engine."""

    ANY = "any"
    VLLM = "vllm"
    OTHER = "other"
    OWN = "own"  # It starts vLLM itself, so the suite's must have stopped.


@dataclass(frozen=True)
class Benchmark:
    name: str
    title: str
    command: str
    _: KW_ONLY
    group: Group
    sets: tuple[str, ...] = ()
    """Folders of DATA."""
    programs: tuple[str, ...] = ()
    languages: tuple[str, ...] = ()
    """Tesseract's."""
    server: Server = Server.ANY
    shares_replies: bool = False
    """Whether it is given the reply cache. Never where the replies in question are timed."""

    @property
    def uses_the_engine(self) -> bool:
        return self.group is Group.MODEL and self.server is not Server.OWN

    @property
    def uses_postgres(self) -> bool:
        return EMPTY_DATABASE in self.command or TEST_SERVER in self.command


RECEIPTS, INVOICES, MESSAGES = ("receipts",), ("gst-invoices",), ("support-messages",)
BILLS = (*RECEIPTS, *INVOICES, "cord-receipts")
LONG = tuple(
    f"longlist-{name}" for name in ("vehicles", "mileage", "drivers", "return-schedules", "loss-runs")
)
LISTS = (*LONG, "real-documents", "zugferd-invoices", "cord-receipts")
PDFS = (*LONG, "pdf-invoices", "zugferd-invoices", "real-documents", "credit-agreements")

# fmt: off
# A run with calibration comes before the others on the same reviews, which then find their replies cached.
_CACHED = [
    ("receipts", "Receipts with no reviews", RECEIPTS,
     "python -m benchmarks.learning DATA receipts --no-reviews"),
    ("receipts-tuning", "The next receipts, with no reviews", RECEIPTS,
     "python -m benchmarks.learning DATA receipts --no-reviews --tuning"),
    ("receipts-in-order", "The file's first receipts, with no reviews", RECEIPTS,
     "python -m benchmarks.learning DATA receipts --no-reviews --in-file-order"),
    ("invoices", "Invoices with no reviews", INVOICES,
     "python -m benchmarks.learning DATA gst-invoices --no-reviews"),
    ("invoices-in-order", "The file's first invoices, with no reviews", INVOICES,
     "python -m benchmarks.learning DATA gst-invoices --no-reviews --in-file-order"),
    ("receipts-reviewed", "Receipts with reviewed records", RECEIPTS,
     "python -m benchmarks.learning DATA receipts --calibrate"),
    ("renaming", "After a rename", RECEIPTS,
     "python -m benchmarks.renaming DATA"),
    ("receipts-bound", "Receipts under a bound", RECEIPTS,
     "python -m benchmarks.learning DATA bound"),
    ("invoices-reviewed", "Invoices with reviewed records", INVOICES,
     "python -m benchmarks.learning DATA gst-invoices"),
    ("choices", "Choices with no reviews", MESSAGES,
     "python -m benchmarks.choices DATA support-messages --no-reviews"),
    ("choices-calibrated", "Choices, taught and calibrated", MESSAGES,
     "python -m benchmarks.choices DATA support-messages --calibrate"),
    ("choices-taught", "Choices, taught", MESSAGES,
     "python -m benchmarks.choices DATA support-messages"),
    ("choices-even-odd", "Choices, taught by every other line", MESSAGES,
     "python -m benchmarks.choices DATA support-messages --even-odd"),
    ("choices-right", "Choices, with a scripted model", MESSAGES,
     "python -m benchmarks.choices DATA support-messages --right 0.99"),
    ("bundles-tuning", "Bundles of the tuning half", PDFS,
     "python -m benchmarks.bundles DATA --half tuning"),
    ("bundles-held-out", "Bundles of the other half", PDFS,
     "python -m benchmarks.bundles DATA --half held-out"),
]

BENCHMARKS = [
    *(Benchmark(name, title, command, group=Group.MODEL, sets=sets, shares_replies=True)
      for name, title, sets, command in _CACHED),
    Benchmark("no-logprobs", "Receipts on another server, without logprobs",
              "python -m benchmarks.learning DATA receipts --no-reviews --without-logprobs",
              group=Group.MODEL, sets=RECEIPTS, server=Server.OTHER, shares_replies=True),
    # It caches only the replies of calibration, which is not timed.
    Benchmark("peers", "Beside Instructor",
              "python -m loadtests.peers DATA/receipts --documents 50",
              group=Group.MODEL, sets=RECEIPTS, server=Server.VLLM, shares_replies=True),
    Benchmark("peer-lists", "Lists, beside Instructor",
              "python -m loadtests.peer_lists DATA",
              group=Group.MODEL, sets=("cord-receipts",), server=Server.VLLM),
    Benchmark("lists", "Lists",
              "python -m benchmarks.lists DATA",
              group=Group.MODEL, sets=(*LONG, "zugferd-invoices", "cord-receipts")),
    Benchmark("replies", "Fewer tokens",
              "python -m benchmarks.replies DATA",
              group=Group.MODEL, sets=("zugferd-invoices",), server=Server.VLLM),
    Benchmark("speculation", "Speculation by n-grams",
              "python -m benchmarks.speculation DATA",
              group=Group.MODEL, sets=BILLS, server=Server.OWN),

    # The longest come first, so that no core is left idle at the end.
    Benchmark("bound", "The bound, simulated",
              "python -m benchmarks.bound",
              group=Group.NO_MODEL),
    Benchmark("files", "Files",
              "python -m benchmarks.files DATA --changes 500",
              group=Group.NO_MODEL, sets=("real-documents", "awkward-files"),
              programs=("tesseract",), languages=("rus", "vie")),
    Benchmark("mistakes", "Mistakes",
              "python -m benchmarks.mistakes DATA --half odd",
              group=Group.NO_MODEL, sets=(*BILLS, "zugferd-invoices", "misplaced-values", "restated-values")),
    Benchmark("columns", "Picking a column",
              "python -m benchmarks.columns DATA",
              group=Group.NO_MODEL, sets=LISTS),
    Benchmark("lists-scripted", "Lists, with a scripted model",
              "python -m benchmarks.lists DATA --scripted",
              group=Group.NO_MODEL, sets=LISTS),
    Benchmark("mistakes-others", "Mistakes in documents other than bills",
              "python -m benchmarks.mistakes DATA real-documents forms",
              group=Group.NO_MODEL, sets=("real-documents",)),
    Benchmark("passages", "Long documents",
              "python -m benchmarks.passages DATA",
              group=Group.NO_MODEL, sets=("ci-logs", "credit-agreements")),
    Benchmark("schemas", "Any schema, under llguidance",
              "python -m benchmarks.schemas DATA",
              group=Group.NO_MODEL, sets=("real-schemas", "json-schema-test-suite", "json-parsing")),
    Benchmark("schemas-xgrammar", "Any schema, under XGrammar",
              "python -m benchmarks.schemas DATA --backend xgrammar",
              group=Group.NO_MODEL, sets=("real-schemas", "json-schema-test-suite", "json-parsing")),
    Benchmark("bundles-texts", "Bundles of texts",
              "python -m benchmarks.bundles DATA --texts",
              group=Group.NO_MODEL, sets=(*RECEIPTS, *INVOICES, "longlist-drivers", "credit-agreements")),

    Benchmark("cpu", "CPU for an extraction",
              "python -m loadtests.overhead cpu",
              group=Group.TIMED),
    Benchmark("throughput", "Throughput",
              "python -m loadtests.overhead throughput",
              group=Group.TIMED),
    Benchmark("throughput-identity", "Throughput, with the search for duplicates",
              "python -m loadtests.overhead throughput --contract gst-invoice@4",
              group=Group.TIMED),
    Benchmark("learning-cost", "What reviews cost",
              "python -m benchmarks.learning_cost DATA",
              group=Group.TIMED, sets=BILLS),
    Benchmark("storage", "Storage",
              "python -m loadtests.cost postgresql://localhost/empty --documents 1000",
              group=Group.TIMED, programs=("psql",)),
    Benchmark("sizing", "A document's tokens, and a file's cost",
              "python -m benchmarks.sizing DATA",
              group=Group.TIMED, sets=("pdf-invoices", "receipt-images")),
    Benchmark("documents", "Reading a PDF",
              "python -m benchmarks.documents",
              group=Group.TIMED),
    Benchmark("evidence", "Evidence",
              "python -m benchmarks.evidence DATA",
              group=Group.TIMED, sets=(*RECEIPTS, *INVOICES)),
    Benchmark("rules", "Rules",
              "python -m benchmarks.rules",
              group=Group.TIMED),
    Benchmark("lists-growth", "As a table grows",
              "python -m benchmarks.lists --growth",
              group=Group.TIMED),
    Benchmark("growth", "As records pile up",
              "python -m benchmarks.growth",
              group=Group.TIMED),
    Benchmark("lookup", "Finding examples",
              "python -m benchmarks.lookup DATA",
              group=Group.TIMED, sets=RECEIPTS),
    Benchmark("review-queue", "A long review queue",
              "python -m benchmarks.review_queue",
              group=Group.TIMED),
    Benchmark("duplicates", "Duplicates, on SQLite",
              "python -m benchmarks.duplicates",
              group=Group.TIMED),
    Benchmark("duplicates-postgres", "Duplicates, on PostgreSQL",
              "python -m benchmarks.duplicates --database-url postgresql://localhost/empty",
              group=Group.TIMED),
    Benchmark("grid", "Reviewing a long list",
              "python -m benchmarks.grid",
              group=Group.TIMED, programs=("chromium",)),
    Benchmark("neighbours", "Isolation from another tenant",
              "python -m loadtests.isolation neighbours",
              group=Group.TIMED),
    Benchmark("largest", "The largest document",
              "python -m loadtests.isolation largest --kind prose",
              group=Group.TIMED),
    Benchmark("crashes", "Crashes",
              "ASSAY_TEST_SUBMISSIONS=2000 ASSAY_TEST_POSTGRES_URL=postgresql://localhost/postgres "
              "python -m pytest tests/faults/test_kills.py -rP",
              group=Group.TIMED),
    Benchmark("export", "Exports, from SQLite",
              "python -m benchmarks.export",
              group=Group.TIMED, programs=("soffice",)),
    Benchmark("export-postgres", "Exports, from PostgreSQL",
              "python -m benchmarks.export --database-url postgresql://localhost/empty",
              group=Group.TIMED, programs=("soffice",)),
]
# fmt: on
