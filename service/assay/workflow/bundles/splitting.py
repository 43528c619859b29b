"""From a bundle's file to its documents, each with a file of its own. Nothing here is stored."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace

from assay.contracts.problems import UnusableContract
from assay.documents.document import Document, UnreadableDocument
from assay.documents.enclosures import Enclosure, can_cut, pages_of_document
from assay.documents.formats import Format, format_of
from assay.documents.names import kept_name
from assay.documents.paging import text_of_pages
from assay.documents.pieces import File
from assay.documents.reader import FileReader
from assay.engines.base import Engine
from assay.pipeline.split.run import split
from assay.pipeline.split.task import SplitTask, Stretch, Unsure
from assay.readers.events import Listener
from assay.settings import Settings
from assay.sharing.quota import largest_documents
from assay.store import bundles
from assay.store.bundles import BundleFileRow, BundleRow
from assay.store.database import Database
from assay.telemetry import Metrics
from assay.text import is_blank
from assay.workflow.access.keys import Access
from assay.workflow.bundles.adding import Inheritance, NewMember
from assay.workflow.bundles.known import known_documents
from assay.workflow.bundles.offer import Offer, inputs_for, stored_form
from assay.workflow.contracts.registry import Contracts
from assay.workflow.loops import LeaseLost
from assay.workflow.metrics.runs import split_listener
from assay.workflow.queue.storing import Content

FAILURES_WITH_MODEL = 3
"""After so many, a bundle is split without the model, in case that is what it fails on."""
MAX_FAILURES = 6
_GIVEN_UP = (
    f"Splitting it failed {MAX_FAILURES} times. The service's log shows why, under its bundle's id. "
    "Send its documents one by one."
)
_PAGED = (Format.PDF, Format.IMAGE, Format.TEXT)


class Splitting:
    def __init__(
        self,
        settings: Settings,
        database: Database,
        contracts: Contracts,
        access: Access,
        reader: FileReader,
        metrics: Metrics,
    ) -> None:
        self._metrics = metrics
        self._settings = settings
        self._database = database
        self._contracts = contracts
        self._access = access
        self._reader = reader
        self._loaded = largest_documents("bundles", settings.max_body_bytes, each=1)

    @asynccontextmanager
    async def split(self, bundle: BundleRow, engine: Engine) -> AsyncIterator[list[NewMember]]:
        """A large file waits here until memory has room, and keeps that until the block has ended."""
        async with self._loaded.take(await self._database.look_up(bundles.file_bytes, bundle.id)):
            if (sent := await self._database.read(bundles.file_of, bundle.id)) is None:
                raise LeaseLost
            inherited = Inheritance(inputs=sent.inputs, metadata=sent.metadata, webhook=sent.webhook)
            try:
                members = await self._members(bundle, sent, inherited, engine)
            except (UnreadableDocument, UnusableContract) as error:
                # One failed extraction keeps the file, and tells the caller as any other would.
                content = Content(
                    file=File(sent.content, sent.charset), unreadable=str(error), name=sent.name
                )
                members = [
                    NewMember(
                        enclosure=0,
                        pages=range(0),
                        content=content,
                        contract=bundle.contracts[0],
                        inherited=inherited,
                    )
                ]
            yield members

    async def _members(
        self, bundle: BundleRow, sent: BundleFileRow, inherited: Inheritance, engine: Engine
    ) -> list[NewMember]:
        if bundle.failures >= MAX_FAILURES:
            raise UnreadableDocument(_GIVEN_UP)
        offer = await Offer.of(bundle, self._contracts)
        task = SplitTask(
            contracts=offer.contracts,
            document=Document(""),
            known=await self._database.read(known_documents, bundle.tenant, offer),
            cache_salt=await self._access.cache_salt(bundle.tenant),
        )
        seconds = self._settings.deadline_seconds if bundle.failures < FAILURES_WITH_MODEL else 0
        on_event = split_listener(self._metrics, bundle.tenant, offer.contracts[0].reference)
        cutter = _Cutter(self._settings, self._reader, engine, task, inherited, seconds, on_event)
        if sent.is_text:
            await cutter.add_text(await asyncio.to_thread(sent.content.decode), sent.name)
        else:
            for enclosure in await self._reader.unpack(File(sent.content, sent.charset)):
                await cutter.add_file(enclosure, kept_name(enclosure.file.name or "") or sent.name)
        return cutter.members


class _Cutter:
    """Makes members of a bundle's files, one file after another, and numbers their pages through."""

    def __init__(
        self,
        settings: Settings,
        reader: FileReader,
        engine: Engine,
        task: SplitTask,
        inherited: Inheritance,
        seconds: float,
        on_event: Listener,
    ) -> None:
        """`task` has all but the document. The model may take `seconds` for the files together."""
        self.members: list[NewMember] = []
        self._settings = settings
        self._reader = reader
        self._engine = engine
        self._task = task
        self._inherited = inherited
        self._seconds = seconds
        self._on_event = on_event
        self._for_pictures = any(each.definition.images for each in task.contracts)
        self._enclosures = self._pages = self._characters = 0

    async def add_text(self, text: str, name: str | None) -> None:
        if is_blank(text):
            raise UnreadableDocument("The document is empty.")
        stretches = await self._stretches(Document(text))
        texts = text_of_pages(text, [(each.first, each.last) for each in stretches])
        self._add(stretches, [Content(document=Document(each), name=name) for each in texts], has_pages=True)

    async def add_file(self, enclosure: Enclosure, name: str | None) -> None:
        file = enclosure.file
        try:
            if enclosure.fault:
                raise UnreadableDocument(enclosure.fault)
            document = await self._reader.read(file, for_pictures=self._for_pictures)
        except UnreadableDocument as error:
            if not enclosure.is_cover_note:
                unread = Stretch(first=1, last=1, contract=self._task.contracts[0])
                self._add([unread], [Content(file=file, unreadable=str(error), name=name)], has_pages=False)
            return
        has_pages = format_of(file.content) in _PAGED and not enclosure.is_cover_note
        seen = document if has_pages and (can_cut(file) or document.pages) else _as_one_page(document)
        stretches = await self._stretches(seen, is_cover_note=enclosure.is_cover_note)
        try:
            contents = await self._contents(file, document, stretches, name)
        except UnreadableDocument:  # It can be read but not cut, so it stays whole, and a person is told.
            stretches = [replace(stretches[0], last=stretches[-1].last, unsure_of=frozenset([Unsure.INSIDE]))]
            contents = await self._contents(file, document, stretches, name)
        self._add(stretches, contents, has_pages=has_pages)

    async def _stretches(self, document: Document, *, is_cover_note: bool = False) -> list[Stretch]:
        self._require_room(document)
        task = replace(self._task, document=document, is_cover_note=is_cover_note)
        clock = asyncio.get_running_loop().time
        started = clock()
        stretches = await split(task, self._engine, deadline_seconds=self._seconds, on_event=self._on_event)
        self._seconds = max(0, self._seconds - (clock() - started))
        return stretches

    async def _contents(
        self, file: File, document: Document, stretches: Sequence[Stretch], name: str | None
    ) -> list[Content]:
        """What has been read already goes along where it can, so that a scan isn't put through OCR twice."""
        ranges = [(each.first, each.last) for each in stretches]
        if len(ranges) > 1:
            files = await self._reader.cut(file, ranges)
            documents = await asyncio.to_thread(
                lambda: [pages_of_document(document, *each) for each in ranges]
            )
        else:
            files, documents = [file] * len(ranges), [document] * len(ranges)
        contents = []
        for stretch, its_file, its_document in zip(stretches, files, documents, strict=True):
            is_read_alike = stretch.contract.definition.images == self._for_pictures
            contents.append(
                Content(file=its_file, document=its_document if is_read_alike else None, name=name)
            )
        return contents

    def _add(self, stretches: Sequence[Stretch], contents: Sequence[Content], *, has_pages: bool) -> None:
        before = self._pages
        for stretch, content in zip(stretches, contents, strict=True):
            pages = range(before + stretch.first, before + stretch.last + 1) if has_pages else range(0)
            member = NewMember(
                enclosure=self._enclosures,
                pages=pages,
                content=content,
                contract=stored_form(stretch.contract),
                inherited=self._inherited,
                inputs=inputs_for(stretch.contract, self._inherited.inputs),
                is_recognised=stretch.is_recognised,
                unsure_of=stretch.unsure_of,
            )
            self.members.append(member)
            self._pages += len(pages)
        self._enclosures += 1

    def _require_room(self, document: Document) -> None:
        """The limits on one file hold for a mail's attachments together, and for pages of text too."""
        self._characters += len(document.text)
        if self._characters > (limit := self._settings.max_body_bytes):
            raise UnreadableDocument(
                f"The text is over {limit:,} characters. Send less at once, or raise ASSAY_MAX_BODY_BYTES."
            )
        pages = len(document.pages) or document.text.rstrip().count("\f") + 1
        if self._pages + pages > (limit := self._settings.max_pages):
            raise UnreadableDocument(
                f"The bundle has over {limit:,} pages. Send less at once, or raise ASSAY_MAX_PAGES."
            )


def _as_one_page(document: Document) -> Document:
    """For a file that can't be cut, such as a Word document, whatever pictures and page breaks it has."""
    return Document(document.text.replace("\f", "\n"))
